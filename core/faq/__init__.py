"""A group's FAQ, and the rules that keep it true."""
