"""The tracker bridge for Gazemark."""
