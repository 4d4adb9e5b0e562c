"""docs/rules.md."""

from pathlib import Path

from plugins.plugin_utils.base.versions import LAST_OF_4, Upgrade, Version
from plugins.plugin_utils.model.rule import Rule
from plugins.plugin_utils.rules import RULES

RELEASES = [Version.parse(f"{major}.{n}") for major, last in ((3, 11), LAST_OF_4) for n in range(1, last + 1)]
HEAD = """# The rules

`make generate` writes this page from the rules. An effect is the usual one: a finding may have
[another](report.md#effects). The releases are those on which a rule can run, given a target that it matters for.
"""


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


def _section(rule: Rule, docs: Path) -> str:
    lines = [f"## {rule.id}", "", f"{rule.looks_for()} {rule.impact}", ""]
    if rule.fix:
        own = f"{rule.id}.md"
        pages = (page for page in sorted(docs.glob("*.md")) if page.name != "rules.md")
        sections = (f"{page.name}#{rule.id}" for page in pages if f"# {rule.id}\n" in page.read_text().replace("`", ""))
        manual = own if (docs / own).exists() else next(sections, "openshift-4.md")
        rescue = " It may be made during an update." if rule.rescues else ""
        lines.append(f"- [The fix]({manual}): {rule.fix}{rescue}")
    return "\n".join([*lines, f"- Source: <{rule.source}>", ""])
