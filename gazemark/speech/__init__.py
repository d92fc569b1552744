"""Transcription, vocabulary and mentions."""
