"""Taking secrets out of messages and log lines.

A pod's own environment values are known, and are found exactly. What a container got from a Secret is not known, and
is found by its shape or by the name before it.
"""

import re
import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

HIDDEN = "[hidden]"
PASSWORD = r"passw(?:or)?d|passphrase|[_-]pass|pwd"
CREDENTIAL = r"token|(?:api|access|private|account|secret)[_ -]?key"
SECRET_NAME = rf"(?i:{PASSWORD}|{CREDENTIAL}|secret|credentials?|auth|authorization|cookie|signature|\bsig)"
QUOTE = r"""\\*["']"""
VALUE = r"""(?:\\*"[^"\n]*"|'[^'\n]*'|[^\s,;&]+)"""
# After "token: " comes either the token or the rest of an error's sentence.
NO_WORD = r"(?![A-Za-z][a-z-]*[:.,]?(?:\s|$)|(?:x509|\d{3})\b)"
# The first group of each is kept.
SHAPES = tuple(
    map(
        re.compile,
        (
            rf"((?:Bearer|Basic) ){NO_WORD}[\w.~+/=-]+",
            r"()(?:sha256~[\w-]+|\beyJ[\w.-]{10,}|\b(?:AKIA|ASIA)[A-Z0-9]{12,}|\b(?:gh[pousr]_|glpat-|xox.-)[\w-]{10,})",
            r"(://)[^\s/]{1,500}(?=@)",
            r"(\bdata:)[\w/;=+-]{0,60},[^\s\"']+",
            # Servers follow some messages with a dump of the object.
            rf"(\bValue: ?|{QUOTE}value{QUOTE}: ?)\\*\"(?:[^\"\\\n]|\\.)*\"?",
            rf"(\b[A-Z][A-Z0-9_]{{2,80}}=){VALUE}",
            rf"({SECRET_NAME}(?:{QUOTE})?\s?=\s?|{SECRET_NAME}{QUOTE}\s?:\s?|(?i:{PASSWORD}):\s?){VALUE}",
            rf"(--[\w-]{{0,40}}{SECRET_NAME} ){VALUE}",
            rf"({SECRET_NAME}:\s*|(?i:{PASSWORD}|{CREDENTIAL}) (?:is )?)(?![\s\[(/]){NO_WORD}{VALUE}",
            r"()(?<![\w:/@-])[0-9a-f]{32,}\b",
        ),
    )
)
PEM = re.compile(r"(?s)-----BEGIN [A-Z ]+-----.*?(?:-----END [A-Z ]+-----|$)")
LONG_WORD = re.compile(r"[\w+/-]{20,}=*", re.ASCII)
# Shorter values are those of switches and ports, and turn up in any text.
SHORTEST_VALUE, SHORTEST_SECRET = 6, 3


class EnvValue(NamedTuple):
    """Enough to recognise a variable's value in a text, with no need to hold it."""

    name: str
    length: int
    checksum: int


def env_values(name: str, value: str) -> Iterator[EnvValue]:
    shortest = SHORTEST_SECRET if re.search(SECRET_NAME, name) else SHORTEST_VALUE
    lines = (line.strip().encode(errors="replace") for line in value.splitlines())
    return (EnvValue(name, len(line), zlib.crc32(line)) for line in lines if len(line) >= shortest)


def without_secrets(text: str) -> str:
    for shape in SHAPES:
        text = shape.sub(rf"\1{HIDDEN}", text)
    return LONG_WORD.sub(lambda word: HIDDEN if _is_random(word[0]) else word[0], text)


def _is_random(word: str) -> bool:
    """Random text has about as many capitals as small letters. Names and paths have few capitals, or nothing else."""
    capitals, small = sum(map(str.isupper, word)), sum(map(str.islower, word))
    return min(capitals, small) * 3 > max(capitals, small)


def without_environment(text: str, values: Iterable[EnvValue]) -> str:
    names = {(value.length, value.checksum): value.name for value in values}
    data = text.encode(errors="replace")
    for length in sorted({length for length, _ in names}, reverse=True):
        for start in range(len(data) - length, -1, -1):
            if name := names.get((length, zlib.crc32(part := data[start : start + length]))):
                data = data.replace(part, f"[${name}]".encode(errors="replace"))
    return data.decode(errors="replace")
