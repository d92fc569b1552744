class InputError(Exception):
    """A failure that the user can mend. Commands, jobs and the API show its message as it is."""
