"""The closed-form laws of flows."""
