"""A figure ready to hand in: its files at a stated size, and checks of it at that size."""
