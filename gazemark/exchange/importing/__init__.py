"""Labels made elsewhere come in: all of a batch, or none."""
