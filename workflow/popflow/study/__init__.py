"""A study: its settings, its checked inputs, and what was known of it on any census day."""
