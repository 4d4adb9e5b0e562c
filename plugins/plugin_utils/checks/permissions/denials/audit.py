"""Audit events that the authorizer refused. Status 403 alone is not enough: admission gives it too."""

import json
import re
from collections.abc import Iterator
from itertools import chain, pairwise
from urllib.parse import unquote

from ....base.objects import Json
from .denial import RBAC_REASON, Denial
from .escapes import single_backslashes, value

FORBID = re.compile(r"""authorization\.k8s\.io\\*/decision(\\*)(["']): ?\1\2forbid""")
CURABLE = re.compile(rf"$|\[?(?:{RBAC_REASON})")
SPELLED_LINE_END = re.compile(r"\\[nr](?=[ \\}\]])")
MAX_EVENT_LENGTH = 65536
# The objects that open between an event's start and its annotations. A refused request has no body in the event.
MAX_OBJECTS = 16
DECODER = json.JSONDecoder(strict=False)


def find(text: str) -> Iterator[Denial]:
    floor = 0
    for match, following in pairwise(chain(FORBID.finditer(text), [None])):
        if match:
            start = match.start()
            ceiling = min(start + MAX_EVENT_LENGTH, following.start() if following else len(text))
            floor = max(floor, start - MAX_EVENT_LENGTH)
            # A brace in the first column opens a document.
            head = text[max(floor, text.rfind("\n{", floor, start) + 1) : start]
            tail = text[start:ceiling].partition("\n{")[0]
            floor = match.end()
            if "}" not in tail or ("verb" not in head and "verb" not in tail):
                continue
            event = _enclosing_event(_as_json(head, match[1], match[2]), _as_json(tail, match[1], match[2]))
            if denial := _denial(event):
                yield denial


def _as_json(text: str, backslashes: str, quote: str) -> str:
    """The event's own quotes are escaped as its decision's are. Any that are escaped more are inside a string."""
    if quote == "'":
        text = text.replace('"', "`").replace("'", '"').replace("`", "'").replace(": None", ": null")
    if "\\" not in text:
        return text
    text = single_backslashes(text.replace(f'{backslashes}\\"', "'"))
    text = text.replace('\\"', '"').replace("\\'", "'").replace("\\/", "/")
    return SPELLED_LINE_END.sub(" ", text).replace("\\", "\\\\")


def _enclosing_event(head: str, tail: str) -> Json:
    text = head + tail
    for start in _openings(head):
        try:
            found, end = DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            # An object that holds the decision and is broken after it breaks every object around it.
            if start and getattr(error, "pos", 0) > len(head):
                break
            continue
        if end > len(head) and "annotations" in found:
            return dict(found)
    return {}


def _openings(head: str) -> Iterator[int]:
    """Where the event may start: most often its line's first brace, else one of the nearest."""
    if head.startswith("{"):
        yield 0
    start = len(head)
    for _ in range(MAX_OBJECTS):
        if (start := head.rfind("{", 0, start)) <= 0:
            return
        yield start


def _denial(event: Json) -> Denial | None:
    def text(key: str, below: str = "") -> str:
        found = event.get(key)
        if below:
            found = found.get(below) if isinstance(found, dict) else None
        return value(found) if isinstance(found, str) else ""

    if not (verb := text("verb")) or not CURABLE.match(text("annotations", "authorization.k8s.io/reason")):
        return None
    user = text("impersonatedUser", "username") or text("user", "username")
    path, _, query = text("requestURI").partition("?")
    if not (resource := text("objectRef", "resource")):
        return Denial(user, verb, path=unquote(path)) if path else None
    return Denial(
        user,
        verb,
        text("objectRef", "apiGroup"),
        "/".join(filter(None, (resource, text("objectRef", "subresource")))),
        text("objectRef", "name") or None,
        text("objectRef", "namespace") or None,
        # An informer's first list asks for any version.
        origin="informer" if verb == "list" and "resourceVersion=0" in query.split("&") else "request",
    )
