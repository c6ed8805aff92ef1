"""A simulated country whose true migration model is known."""
