"""A reading's raw gaze, audio and view log, as numbered binary chunks."""
