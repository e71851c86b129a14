"""What changes a group's FAQ."""
