class InputError(Exception):
    """A failure that the user can mend. Commands, jobs and the API show its message as it is."""


class ConflictError(InputError):
    """Someone else changed the thing since the user last saw it."""
