"""Finding the few pods worth reading, among all.

No field selector finds an inline FlexVolume or a container that crashes, and all pods as JSON take seconds. So they
are fetched as protobuf, which costs the server little, and only the fields below are looked at. The numbers are those
of k8s.io/api/core/v1/generated.proto, which never change.
"""

import re
import time
from collections.abc import Collection, Iterator

from ...base.errors import ApiError
from ...model.snapshot import CRASHED, FLEX_VOLUME

MEDIA_TYPE = "application/vnd.kubernetes.protobuf"
MAGIC = b"k8s\0"
ENVELOPE_RAW, METADATA, LIST_CONTINUE, LIST_ITEMS = 2, 1, 3, 2
POD_SPEC, POD_STATUS, NAMESPACE = 2, 3, 3
SPEC_VOLUMES, VOLUME_SOURCE, SOURCE_FLEX = 1, 2, 12
CONTAINER_STATUSES = (8, 10)
STATES, READY, RESTARTS = (2, 3), 4, 5
TERMINATED, FINISHED_AT, SECONDS = 3, 6, 1
# Only a pod with these bytes can have the sign: a volume's source that is field 12, and a field 5 that is not 0.
MAY_BE_FLEX = re.compile(rb"\x12[\x80-\xff]*[\x00-\x7f]\x62")
MAY_HAVE_RESTARTED = re.compile(rb"\x28[^\x00]")
BACKING_OFF = b"CrashLoopBackOff"
# Longer than any rule looks back.
RECENT_SECONDS = 3600


def survey(reply: bytes, signs: Collection[str]) -> tuple[set[str], str]:
    """Of one page: the namespaces of the pods with any of the signs, and the token of the next page."""
    namespaces, token = set(), b""
    try:
        for number, value in _fields(dict(_fields(reply[len(MAGIC) :]))[ENVELOPE_RAW]):
            if number == METADATA:
                token = _inner(value, LIST_CONTINUE)
            elif number == LIST_ITEMS and _is_suspect(pod := dict(_fields(value)), signs):
                namespaces.add(_inner(pod[METADATA], NAMESPACE).decode())
    except (LookupError, ValueError):
        raise ApiError(0, "the server's reply is cut short, or is not a list of pods") from None
    return namespaces, token.decode()


def _is_suspect(pod: dict[int, bytes], signs: Collection[str]) -> bool:
    spec, status = pod.get(POD_SPEC, b""), pod.get(POD_STATUS, b"")
    if FLEX_VOLUME in signs and MAY_BE_FLEX.search(spec):
        sources = (_inner(volume, VOLUME_SOURCE) for number, volume in _fields(spec) if number == SPEC_VOLUMES)
        if any(SOURCE_FLEX in dict(_fields(source)) for source in sources):
            return True
    if CRASHED in signs and (BACKING_OFF in status or MAY_HAVE_RESTARTED.search(status)):
        return any(number in CONTAINER_STATUSES and _has_crashed(one) for number, one in _fields(status))
    return False


def _has_crashed(status: bytes) -> bool:
    if BACKING_OFF in status:
        return True
    fields = dict(_fields(status))
    if not any(fields.get(RESTARTS, b"")):
        return False
    ends = [ended for state in STATES if (ended := _inner(fields.get(state, b""), TERMINATED))]
    latest = max((_varint(_inner(ended, FINISHED_AT, SECONDS) or b"\0", 0)[0] for ended in ends), default=0)
    return not any(fields.get(READY, b"")) or latest > time.time() - RECENT_SECONDS


def _inner(message: bytes, *numbers: int) -> bytes:
    for number in numbers:
        message = dict(_fields(message)).get(number, b"")
    return message


def _fields(message: bytes) -> Iterator[tuple[int, bytes]]:
    """Each field's number and its bytes. The API's types have only integers and fields with a length."""
    position, end = 0, len(message)
    while position < end:
        if (tag := message[position]) < 0x80:
            start = position + 1
        else:
            tag, start = _varint(message, position)
        if (value := message[start]) < 0x80:
            position = start + 1
        else:
            value, position = _varint(message, start)
        if tag & 7 == 2:
            start, position = position, position + value
        if position > end or tag & 5:
            raise ValueError
        yield tag >> 3, message[start:position]


def _varint(message: bytes, position: int) -> tuple[int, int]:
    value = shift = 0
    while (byte := message[position]) >= 0x80:
        value |= (byte & 0x7F) << shift
        position, shift = position + 1, shift + 7
    return value | byte << shift, position + 1
