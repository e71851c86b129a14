"""What the bot says and does in a chat, the same on every platform."""
