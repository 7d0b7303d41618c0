"""The user interfaces: the page and the command line."""
