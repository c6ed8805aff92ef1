"""The forecast's errors, and the intervals that follow from them."""
