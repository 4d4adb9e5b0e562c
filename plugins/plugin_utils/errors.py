"""Errors whose text is written for the administrator, and shown with no traceback."""


class RemediationError(Exception):
    pass


class InputError(RemediationError):
    """A variable has a value that cannot be used."""


class HostError(RemediationError):
    """A host could not be reached, or a command on it did not finish."""


class ConflictError(RemediationError):
    """Someone else changed what was about to be written. Their change stands."""


class ApiError(RemediationError):
    """A request failed. The code is the HTTP status, or 0 where the server gave none."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code

    @property
    def transient(self) -> bool:
        return self.code in (0, 429) or self.code >= 500


class UnreadError(RemediationError):
    """A rule asked a snapshot for something that could not be read."""
