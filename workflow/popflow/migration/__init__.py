"""Who moves where in a forecast, and what draws them."""
