"""The run's temporary directory."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ansible import constants

from ..base.errors import DISK_FULL, RemediationError


@contextmanager
def room_on_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in DISK_FULL:
            raise
        place = Path(constants.DEFAULT_LOCAL_TMP).parent  # type: ignore[attr-defined]
        raise RemediationError(
            f"The temporary directory {place} has no room left ({error.strerror}). Free some space there, "
            "or set ANSIBLE_LOCAL_TEMP to a directory on a larger disk."
        ) from None
