"""Drivers for live trackers."""
