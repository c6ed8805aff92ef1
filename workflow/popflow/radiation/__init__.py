"""The generalized radiation law of Alis, Legara and Monterola (2021), with its gradients."""
