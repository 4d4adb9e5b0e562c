"""The end of a container's log."""

from typing import Any
from urllib.parse import quote, urlencode

from ..access.api import Api
from ..access.waits import retried
from ..base.errors import ApiError
from ..model.reads import Log

LOG_LINES = 2000
LOG_BYTES = 2**21


def path_of(log: Log[Any], lines: int = LOG_LINES) -> str:
    query = {"container": log.container, "previous": str(log.previous).lower(), "limitBytes": LOG_BYTES}
    path = f"/api/v1/namespaces/{quote(log.namespace)}/pods/{quote(log.pod)}/log"
    return f"{path}?{urlencode({**query, 'tailLines': lines})}"


def text_of(api: Api, log: Log[Any]) -> str:
    def tail(lines: int) -> str:
        return retried(lambda: api.text_once(path_of(log, lines)))

    try:
        # The byte limit cuts off the end, where a crash is logged. Fewer lines bring that end within it.
        for lines in (LOG_LINES, LOG_LINES // 20, 1):
            if len((text := tail(lines)).encode(errors="replace")) < LOG_BYTES:
                break
    except ApiError as error:
        # The container has not run, or not run before, or the pod is gone.
        if error.code == 400 or (error.code == 404 and f'"{log.pod}" not found' in str(error)):
            return ""
        raise
    return text
