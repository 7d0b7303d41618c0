"""A session is its log: the store, the state, and the fold from events to state."""
