"""A gather, asked as a server is. What it lacks is refused."""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import parse_qsl, unquote

from ...base import selectors
from ...base.command_lines import command_line
from ...base.errors import MALFORMED, ApiError, InputError, RemediationError
from ...base.objects import Json, labels_of, name_of
from ...base.paths import Collection
from ...model.reads import Needs
from ..api import Api, Signs
from ..files import archives
from .gather import MAX_FILE_MEGABYTES, WHOLE, Gather
from .insights import InsightsArchive, is_archive
from .trimming import Wanted

LACKING = 403


def command_for(kind: str) -> str:
    """The line of deploy/collect.sh that saves all of a kind."""
    return command_line(["oc", "adm", "inspect", kind, "--all-namespaces", f"--dest-dir={WHOLE}{kind}"])


class GatherApi(Api):
    few_namespaces = math.inf
    is_live = False

    def __init__(self, directory: Path, read_whole: Iterable[str] = ()) -> None:
        """Nothing is trimmed from the collections in `read_whole`, since a user's own rule may read any field."""
        plurals = {Collection.at(collection).plural for collection in read_whole}
        self.gather = InsightsArchive(directory) if is_archive(directory) else Gather(directory, plurals)
        self._has_all = cache(self.gather.has_all)
        # One file has all of a namespace's ConfigMaps, and many of them are asked for in a row.
        self._by_name = lru_cache(4)(lambda kind: {name_of(item): item for item in self.gather.objects(kind)})
        self._serves, self._has_platform = cache(self.gather.serves), cache(self.gather.has_platform)

    def close(self) -> None:
        """Nothing stays open."""

    def is_healthy(self) -> bool:
        return True

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise RemediationError("A must-gather can only be assessed.")

    create = replace = patch = delete = _refuse

    def get_once(self, path: str) -> Json:
        if path == "/version":
            return {}
        collection, _, name = path.rpartition("/")
        if collection.count("/") < 3:
            raise ApiError(404, "not in the gather")
        with _readable():
            kind = self._served(collection)
            if kind.plural == "clusterversions" and len(self.gather.cluster_ids(kind)) > 1:
                raise InputError("remediation_must_gather holds the data of several clusters. Name one of them.")
            found = self._by_name(kind).get(unquote(name))
        if found is None:
            gap = "" if self.gather.proves_absent(kind, unquote(name)) else self._lack(kind)
            raise ApiError(LACKING if gap else 404, gap or f"{name} not found")
        return found

    def items(self, collection: str, selector: str = "", fields: str = "", signs: Signs = ()) -> Iterator[Json]:
        requirements = selectors.parse(selector)
        with _readable():
            for item in self.gather.objects(self._served(collection), Wanted.by(requirements, fields, signs)):
                if selectors.selects(requirements, labels_of(item)):
                    yield item

    def gap(self, collection: str, namespace: str = "") -> str:
        kind = Collection.at(collection)
        asked = kind._replace(namespace=namespace or kind.namespace)
        if kind.plural in self.gather.read_whole and self.gather.is_trimmed(asked):
            return f"the gather lacks the contents of {kind.kind}, which your own rules may read"
        return self._lack(kind, namespace)

    def why_unusable(self, collection: str, needs: Needs) -> str:
        return self.gather.why_unusable(Collection.at(collection), needs)

    def gap_of_saved(self) -> str:
        return "" if self.gather.has_all_replies() else "the archive may not have all the alerts"

    def has_platform(self, collection: str) -> bool:
        return self._has_platform(Collection.at(collection))

    def _lack(self, kind: Collection, namespace: str = "") -> str:
        with _readable():
            if self._has_all(kind) or (namespace and self._has_all(kind._replace(namespace=namespace))):
                return ""
        return f"the gather may not have all {kind.kind}"

    def text_once(self, path: str) -> str:
        where, _, query = path.partition("?")
        asked = dict(parse_qsl(query))
        namespace, _, pod, _ = map(unquote, where.split("/")[4:])
        logs = {which: self.gather.log(namespace, pod, asked["container"], which) for which in ("previous", "current")}
        # A log that could not be fetched is left as an empty file.
        if not any(logs.values()):
            raise ApiError(LACKING, "the gather does not have it")
        if not (log := logs["previous" if asked["previous"] == "true" else "current"]):
            return ""
        with log.open("rb") as file:
            if "tailLines" not in asked:
                return file.read(int(asked["limitBytes"])).decode(errors="replace")
            file.seek(max(0, log.stat().st_size - int(asked["limitBytes"]) + 1))
            return b"".join(deque(file, int(asked["tailLines"]))).decode(errors="replace")

    def gathered(self, pattern: str, member: str, size: int) -> str | None:
        if not (file := self.gather.matching(pattern)):
            return None
        # The must-gather's collectors often fail half way, and nothing rests on these files alone.
        with suppress(ValueError, *archives.BROKEN):
            if not member:
                with file.open("rb") as whole:
                    return whole.read(size).decode(errors="replace")
            for path, entry in archives.members(file, MAX_FILE_MEGABYTES):
                if str(path) == member and (content := entry.open()):
                    return content.read(size).decode(errors="replace")
        return None

    def saved(self, names: Sequence[str]) -> Any:
        with _readable():
            reply = self.gather.reply(names)
        if reply is None:
            raise ApiError(LACKING, f"the gather has no {names[0]}" if names else "a gather holds no metrics")
        return reply

    def _served(self, collection: str) -> Collection:
        if not self._serves((kind := Collection.at(collection))._replace(namespace="")):
            raise ApiError(404, f"the cluster did not serve {collection}")
        return kind


@contextmanager
def _readable() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ApiError(422, f"remediation_must_gather {error}") from None
    except MALFORMED as error:
        raise ApiError(422, f"remediation_must_gather has a file that is malformed ({type(error).__name__})") from None
