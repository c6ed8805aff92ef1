"""The models that learn their own form: two networks and a search for formulas."""
