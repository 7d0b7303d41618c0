"""What runs beside the caller: the event loop, child processes, and the queue for the cores."""
