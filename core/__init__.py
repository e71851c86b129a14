"""What the bot knows. No chat platform and no HTTP."""
