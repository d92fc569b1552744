"""Reference masks and boxes, for scoring and training."""
