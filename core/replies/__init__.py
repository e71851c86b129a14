"""When to speak, and what members say to it."""
