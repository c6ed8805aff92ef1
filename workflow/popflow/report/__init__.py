"""The published results folder."""
