class GazemarkError(Exception):
    """A refusal by the server, a job that failed, or, with `status` 0, a server that cannot be reached."""

    def __init__(self, message: str, status: int = 0, code: str = "") -> None:
        super().__init__(message)
        self.status, self.code = status, code


class SignatureError(GazemarkError):
    """A webhook message that was not signed with the secret just now."""
