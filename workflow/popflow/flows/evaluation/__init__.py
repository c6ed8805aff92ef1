"""Scoring models on observed flows that they have not seen."""
