"""Where localities are: areas, centres, distances and residents within a radius."""
