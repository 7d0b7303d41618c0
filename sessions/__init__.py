"""Sessions that outlive a process: the SQLite log, and the runner that plays them."""
