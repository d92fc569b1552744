"""Readings, their streams, and what the eyes did."""
