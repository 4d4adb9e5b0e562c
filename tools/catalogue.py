"""docs/rules.md."""

import re
from pathlib import Path

from plugins.plugin_utils.base.releases import TABLE
from plugins.plugin_utils.base.versions import Upgrade, Version, release_name
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.model.rule import Rule

RELEASES = [Version.parse(release_name(release)) for release in (*((3, n) for n in range(1, 12)), *TABLE)]
HEAD = """# The rules

The table gives the releases on which each rule can run, and the usual [effect](how-rules-judge.md#effects) of its
findings. Some rules run only for certain targets, and a single finding may have a different effect. `make generate`
writes this page from the rules, so do not edit it.
"""
MANUALS = (
    "fixes.md",
    "old-releases.md",
    "how-rules-judge.md",
    "stuck-updates.md",
    "disconnected.md",
    "nodes.md",
    "hosted-and-managed.md",
)


def page(docs: Path) -> str:
    rows = [
        f"| [`{rule.id}`](#{rule.id}) | {_releases(rule)} | {rule.effect.replace('_', ' ')} | {_kind(rule)} |"
        for rule in RULES.values()
    ]
    table = "\n".join(["| Rule | Releases | Effect | Fix |", "|---|---|---|---|", *rows])
    return "\n".join([HEAD, f"{table}\n", *(_section(rule, docs) for rule in RULES.values())])


def _releases(rule: Rule) -> str:
    options = {name: option.default for name, option in rule.options.items()}
    is_okds = getattr(rule, "product", "") == "okd"
    targets = [Version.parse(f"{end}.0-okd") for end in RELEASES] if is_okds else RELEASES
    found = [
        start
        for start in RELEASES
        if any(rule.applies(Upgrade(start, end), options) for end in targets if not end.precedes(start))
    ]
    releases = f"from {found[0]}" if found[-1] == RELEASES[-1] else f"{found[0]} to {found[-1]}"
    return f"OKD {releases}" if is_okds else releases


def _kind(rule: Rule) -> str:
    return "with approval" if rule.needs_approval else "yes" if rule.role else "none"


def _manual(rule: Rule, docs: Path) -> str:
    """The section that is named for the rule, else the first that is about it. Empty if no page describes it."""
    sections = [
        (name, *section.split("\n", 1))
        for name in MANUALS
        for section in re.split(r"(?m)^#+ ", (docs / name).read_text(encoding="utf-8"))[1:]
    ]
    # A section is about a rule if a row or a sentence begins with the rule, and not if it only mentions it.
    about = re.compile(rf"(^|\| |^The rule )`{rule.id}` (\||[a-z]+s )", re.M)
    own = [(name, heading) for name, heading, _ in sections if heading == rule.id]
    others = [(name, heading) for name, heading, text in sections if about.search(text)]
    links = [
        f"{name}#{re.sub(r'[^a-z0-9_ -]', '', heading.lower()).replace(' ', '-')}" for name, heading in own + others
    ]
    return links[0] if links else ""


def _section(rule: Rule, docs: Path) -> str:
    lines, manual = [f"## {rule.id}", "", f"{rule.looks_for()} {rule.impact}", ""], _manual(rule, docs)
    if rule.fix:
        rescue = " It may be made during an update." if rule.rescues else ""
        lines.append(f"- [The fix]({manual or MANUALS[0]}): {rule.fix}{rescue}")
    elif manual:
        lines.append(f"- [How it judges]({manual})")
    return "\n".join([*lines, f"- Source: <{rule.source}>", ""])
