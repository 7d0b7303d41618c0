"""What the two pictures say, and how their text differs."""
