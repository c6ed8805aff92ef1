"""What only a running workflow needs."""
