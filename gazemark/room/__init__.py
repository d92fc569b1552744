"""The reading room: worklists and live capture."""
