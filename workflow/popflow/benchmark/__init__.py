"""Many countries' data to one table of scores, and to the parameters in resources/."""
