"""What a report's sections are made of. The text is plain, and each format escapes it."""

from dataclasses import dataclass

from ..verdict.entries import FindingEntry, NextStep, NotCheckedEntry
from .groups import Counted


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Facts:
    lines: list[tuple[str, str]]
    """Each with its label."""


@dataclass(frozen=True)
class Steps:
    steps: list[NextStep]


@dataclass(frozen=True)
class Table:
    head: list[str]
    rows: list[list[str]]
    title: str = ""
    long_columns: tuple[int, ...] = ()
    """Their text may break anywhere."""


@dataclass(frozen=True)
class Findings:
    findings: list[FindingEntry]


Block = Heading | Paragraph | Facts | Steps | Table | Findings | Counted | NotCheckedEntry
