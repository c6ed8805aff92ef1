"""Users' files: censuses, boundaries and vital rates."""
