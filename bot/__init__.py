"""What people touch: the command line, the running service, chat commands and the web page."""
