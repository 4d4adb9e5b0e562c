"""report.md, for a ticket or a merge request, in which text from a cluster stays text."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from urllib.parse import quote

from ..base.text import listing, printable
from ..verdict.entries import ClusterEntry, FindingEntry, NextStep, Report
from . import finding_parts, fleet, sections, wording
from .blocks import Block, Facts, Findings, Heading, Paragraph, Steps, Table
from .groups import Counted


def render(report: Report) -> str:
    """Of one cluster."""
    (cluster,) = report.clusters
    parts = [f"# {text(cluster.name)}: {wording.title(cluster)}", f"{wording.purpose(cluster)}. {wording.run(report)}."]
    for _, blocks in sections.of(cluster):
        level = 3 if isinstance(blocks[0], Heading) else 2
        parts += (part for block in blocks for part in _block(block, cluster, level))
    return document(parts)


def of_fleet(report: Report, rows: list[fleet.Row], steps: list[NextStep]) -> str:
    def cells(row: fleet.Row) -> list[str]:
        name = f"[{text(row.name)}](clusters/{quote(row.file)}.md)" if row.cluster else text(row.name)
        return [name, text(row.versions), row.state, text(" ".join(row.reasons)), text(row.data)]

    clusters = [row.cluster for row in rows if row.cluster]
    common = [[text(fault), str(len(names)), text(listing(names, 5))] for fault, names in fleet.commonest(clusters)]
    changes = [[*map(text, change)] for change in fleet.changes(rows)]
    blocks = [
        f"# Fleet: {fleet.tally([row.state for row in rows])}",
        f"{wording.run(report)}.",
        labelled(("Error", error) for error in report.errors),
        labelled(("Note", remark) for remark in fleet.remarks(report, clusters)),
        table(["Cluster", "Upgrade", "State", "Why", "Data"], *map(cells, rows)),
        *(["## New and cured", table(["Cluster", "Since", "New", "Cured"], *changes)] if changes else []),
        *(["## The commonest blockers", table(["Blocker", "Clusters", "Which"], *common)] if common else []),
        *(["## Next", *_steps(steps)] if steps else []),
    ]
    return document(blocks)


def _block(block: Block, cluster: ClusterEntry, level: int) -> Iterator[str]:
    """`level` is that of a table's title."""
    if isinstance(block, Heading):
        yield f"{'#' * block.level} {text(block.text)}"
    elif isinstance(block, Paragraph):
        yield text(block.text)
    elif isinstance(block, Facts):
        yield labelled(block.lines)
    elif isinstance(block, Steps):
        yield from _steps(block.steps)
    elif isinstance(block, Table):
        yield f"{'#' * level} {text(block.title)}" if block.title else ""
        yield table(*([*map(text, row)] for row in (block.head, *block.rows)))
    elif isinstance(block, Findings):
        yield from (part for finding in block.findings for part in _finding(finding, cluster))
    elif isinstance(block, Counted):
        yield from map(text, (block.sentence, *block.remedies))
        yield "\n".join(f"- {text(line)}" for finding in block.findings for line in block.lines(finding))
    else:
        yield from (f"#### {block.summary}", labelled(wording.unchecked(block)))
        yield code([block.command], "sh") if block.command else ""


def _finding(finding: FindingEntry, cluster: ClusterEntry) -> Iterator[str]:
    yield f"#### {finding.rule}: {text(finding.object)}"
    items: list[tuple[str, str]] = []
    for name, lines in finding_parts.of(finding, cluster, finding_parts.FACTS_FIRST):
        for line in lines:
            if name == "changes":
                after = [f"**{line.label}:** {text(line.text)}. {text(line.back_out)}"]
            elif name == "links":
                after = [f"{line.label}: <{line.text}>"]
            elif line.label:
                items += [(line.label, line.text)] if line.text or not line.command else []
                items += [("Caution", line.caution)] if line.caution else []
                after = []
            else:
                after = [text(line.text)]
            after += [code(line.diff, "diff")] if line.diff else []
            after += [code([line.command], "sh")] if line.command else []
            if after:
                yield from (labelled(items), *after)
                items = []
    yield labelled(items)


def _steps(steps: list[NextStep]) -> Iterator[str]:
    for step in steps:
        yield text(step.text)
        yield code([step.command], "sh") if step.command else ""


# With what makes a link, a mention, an emoji or a formula on the usual sites. An underscore within a word is inert.
MARKUP = re.compile(
    r"[*\[\]#~$@]|(?<![^\W_])_|_(?![^\W_])|://|(?:mailto|xmpp):|www\.|:(?!\d\d:)[\w+-]+:|&\w+;|!\d|\{[{%]", re.I
)
UNSAFE_AS_CODE = re.compile(r"[`|<\\]")
"""These end a code span or a table's cell, or are HTML to a careless renderer."""
SIGN = re.compile(r"[\\`*{}\[\]<>|&#~$!@_:]|(?<=www)\.", re.I)
STARTS_A_BLOCK = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=>]))")


@lru_cache(1024)  # A rule's findings share most of their sentences.
def text(plain: str) -> str:
    """A word that would be markup is set as code, which also reads well where the file is not rendered."""
    line = printable(plain).strip()
    if UNSAFE_AS_CODE.search(line) or MARKUP.search(line):
        line = re.sub(r"[^ ]+", _word, line)
    return STARTS_A_BLOCK.sub(r"\1\\", line)


def _word(match: re.Match[str]) -> str:
    if UNSAFE_AS_CODE.search(word := match[0]):
        return SIGN.sub(r"\\\g<0>", word)
    if not MARKUP.search(word):
        return word
    start, end = len(word) - len(word.lstrip("(\"'")), len(word.rstrip(".,)\"'"))
    return f"{word[:start]}`{word[start:end]}`{word[end:]}"


def code(lines: Iterable[str], language: str) -> str:
    body = "\n".join(map(printable, lines))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
    return f"{fence}{language}\n{body}\n{fence}"


def labelled(items: Iterable[tuple[str, str]]) -> str:
    return "\n".join(f"- **{label}:** {text(value)}" for label, value in items)


def table(head: list[str], *rows: list[str]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))


def document(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"
