"""Gazemark turns gaze and dictation into reviewed image labels."""
