"""Messages, events and their text, the same for every platform and file."""
