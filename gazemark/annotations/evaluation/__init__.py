"""Labels scored against boxes, ellipses or masks."""
