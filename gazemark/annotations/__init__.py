"""Fusion of gaze with speech, and review of the labels."""
