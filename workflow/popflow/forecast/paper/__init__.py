"""The paper's experiment, with the leaks that it has."""
