"""The API of the reading room."""
