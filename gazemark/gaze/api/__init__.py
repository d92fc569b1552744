"""The readings API."""
