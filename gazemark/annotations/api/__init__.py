"""The API for reviewers, readers and clients that pull labels."""
