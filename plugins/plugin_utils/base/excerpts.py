"""The part of a message or a log that is worth showing, with no secret in it.

Go programs put the cause at the end of a message, so whatever is too long loses its middle.
"""

import re
from collections.abc import Sequence

from .redaction import HIDDEN, PEM, EnvValue, without_environment, without_secrets

LINE_LENGTH, MESSAGE_LINES = 1500, 10
LOG_LINES_SEARCHED, LOG_LINES_SHOWN = 300, 3
ERROR = re.compile(
    r"^[EF]\d{4} |(?i:\b(?:err(?:or)?|fatal|panic|exception|fail(?:ed|ure)?|unable|cannot|denied|forbidden|invalid)\b)"
)
FATAL = re.compile(r"^F\d{4} |^panic|(?i:\bfatal\b)")
STACK_FRAME = re.compile(r"\s+(?:/|at |\S+\.go:\d)|goroutine \d|created by |[\w./*()\[\]-]+\([^()]*\)$")
# A must-gather has the kubelet's time before each line.
TIME = re.compile(r"^\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]+) ")
# The machine config daemon goes on with the file's content. A pool repeats that, quoted.
FILE_CONTENT = re.compile(r"(?s)((?:content mismatch|unexpected on-disk state)[^\n]{0,1000}?)(?:\n|\\+n).*")


def of_message(text: str, environment: Sequence[EnvValue] = ()) -> list[str]:
    """Its first and last lines, and the errors between them."""
    text = PEM.sub(HIDDEN, FILE_CONTENT.sub(r"\1", _without_middle(text, 100 * LINE_LENGTH)))
    lines = list(dict.fromkeys(line.strip() for line in text.splitlines() if line.strip()))
    if len(lines) > MESSAGE_LINES:
        errors = [line for line in lines[3:-2] if ERROR.search(line)]
        lines = [*lines[:3], "[...]", *errors[6 - MESSAGE_LINES :], *lines[-2:]]
    return [_shown(line, environment) for line in lines]


def as_one_line(text: str, environment: Sequence[EnvValue] = ()) -> str:
    return " ".join(of_message(text, environment))


def of_log(
    text: str, environment: Sequence[EnvValue], only: re.Pattern[str] | None = None, shown: int = LOG_LINES_SHOWN
) -> list[str]:
    """Its last lines and last errors, or else the last lines that match `only`."""
    lines = [TIME.sub("", _without_middle(line, 4 * LINE_LENGTH)) for line in PEM.sub(HIDDEN, text).splitlines()]
    lines = [line for line in lines if line.strip() and not STACK_FRAME.match(line)][-LOG_LINES_SEARCHED:]

    def last(pattern: re.Pattern[str], number: int) -> list[int]:
        return [index for index, line in enumerate(lines) if pattern.search(line)][-number:]

    chosen = last(only, shown) if only else [*last(FATAL, 1), *last(ERROR, 2), *range(len(lines))[-shown:]]
    return list(dict.fromkeys(_shown(lines[index].strip(), environment) for index in sorted(set(chosen))))


def _shown(line: str, environment: Sequence[EnvValue]) -> str:
    # Cut last, so that no value is left half there and unrecognised.
    line = without_environment(_without_middle(line, 4 * LINE_LENGTH), environment)
    return _without_middle(without_secrets(line), LINE_LENGTH)


def _without_middle(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit // 2]} [...] {text[-(limit // 2) :]}"
