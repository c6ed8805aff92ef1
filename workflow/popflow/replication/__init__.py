"""The paper's own model, its experiment and its grid."""
