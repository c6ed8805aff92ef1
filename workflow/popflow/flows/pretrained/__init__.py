"""The shipped law of migration, which needs only populations, places and regions."""
