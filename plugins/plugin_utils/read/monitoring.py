"""Answers of the cluster's monitoring, or the copies of them that a gather has."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any

from ..access.api import Api, Replies
from ..base.errors import MALFORMED, ApiError, Cause
from ..model.reads import Endpoint, Metrics
from ..model.snapshot import EVERYWHERE, Entry


class Monitoring:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._outages: dict[Endpoint, ApiError] = {}

    def answers(self, reads: Collection[Metrics[Any]]) -> dict[str, Entry]:
        """By the key of the read."""
        if not self._api.is_live:
            return {read.key: self._entry(read, partial(self._api.saved, read.saved)) for read in reads}
        entries: dict[str, Entry] = {}
        for endpoint in {read.endpoint for read in reads}:
            own = [read for read in reads if read.endpoint == endpoint]
            if endpoint.urls or endpoint.obstacle:
                replies = self._replies(endpoint, list(dict.fromkeys(read.path for read in own)))
                entries |= {read.key: self._entry(read, partial(_unless_failed, replies[read.path])) for read in own}
            else:
                entries |= {read.key: Entry({EVERYWHERE: ""}, is_served=False) for read in own}
        return entries

    def _replies(self, endpoint: Endpoint, paths: list[str]) -> Replies:
        if endpoint.obstacle:
            self._outages[endpoint] = ApiError(404, endpoint.obstacle)
        if endpoint not in self._outages:
            try:
                return self._api.ask_monitoring(endpoint.urls, endpoint.authority, paths)
            except ApiError as error:
                self._outages[endpoint] = error
        return dict.fromkeys(paths, self._outages[endpoint])

    def _entry(self, read: Metrics[Any], reply: Callable[[], Any]) -> Entry:
        is_live = self._api.is_live
        cause: Cause = "monitoring" if is_live else "unusable"
        try:
            return Entry({EVERYWHERE: self._api.gap_of_saved()}, {"": [read.keep(reply())]})
        except ApiError as error:
            failure, cause = str(error), cause if is_live else error.cause(is_live)
        except MALFORMED:
            failure = f"{'the reply' if is_live else ' or '.join(read.saved)} does not have the expected form"
        return Entry({EVERYWHERE: ""}, error=failure, cause=cause)


def _unless_failed(reply: Any) -> Any:
    if isinstance(reply, ApiError):
        raise reply
    return reply
