"""Readers for trackers' export files."""
