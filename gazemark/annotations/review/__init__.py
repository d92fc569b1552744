"""What people do to annotations: take them from the queue, change them and decide on them."""
