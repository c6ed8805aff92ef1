"""Fitting a closed-form law."""
