"""What the manual says of every rule alike: the quotation under its heading, and the list in docs/rules.md."""

import re
from collections.abc import Mapping
from pathlib import Path

from plugins.plugin_utils.base.releases import TABLE
from plugins.plugin_utils.base.versions import Upgrade, Version, release_name
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.model.rule import Rule

RELEASES = [Version.parse(release_name(release)) for release in (*((3, n) for n in range(1, 12)), *TABLE)]
SECTION = re.compile(rf"(?m)^(#+ ({'|'.join(RULES)}))\n(?:\n(?:>.*\n)+)?")
LIST = re.compile(r"(<!-- make generate writes the list of rules -->\n)(?:\n(?:\|.*\n)+)?")


def with_rules(pages: Mapping[Path, str], docs: Path) -> dict[Path, str]:
    rules_on = {page: [rule_id for _, rule_id in SECTION.findall(text)] for page, text in pages.items()}
    described = [rule_id for rule_ids in rules_on.values() for rule_id in rule_ids]
    if wrong := [rule_id for rule_id in RULES if described.count(rule_id) != 1]:
        raise SystemExit(f"Give each of these rules one heading, `## ID`, in docs/rules/: {', '.join(wrong)}")
    rows = sorted(_row(pages[page], page.relative_to(docs), ids) for page, ids in rules_on.items() if ids)
    table = "\n| Subject | Rules |\n|---|---|\n" + "".join(rows)
    return {
        page: SECTION.sub(_heading, LIST.sub(lambda marker: marker[1] + table, text)) for page, text in pages.items()
    }


def _row(text: str, page: Path, rule_ids: list[str]) -> str:
    title = text.partition("\n")[0].removeprefix("# ")
    links = ", ".join(f"[`{rule_id}`]({page}#{rule_id})" for rule_id in sorted(rule_ids))
    return f"| [{title}]({page}) | {links} |\n"


def _heading(section: re.Match[str]) -> str:
    rule = RULES[section[2]]
    lines = [section[1], "", f"> {rule.looks_for()} ({_releases(rule)}, `{rule.effect}`, [source]({rule.source}))"]
    if rule.fix:
        terms = [", if approved"] * rule.needs_approval + [", also during an update"] * rule.rescues
        lines += [">", f"> **Fix{''.join(terms)}:** {rule.fix}"]
    return "\n".join(lines) + "\n"


def _releases(rule: Rule) -> str:
    on_openshift, on_okd = _starts(rule, RELEASES), _starts(rule, [Version.parse(f"{end}.0-okd") for end in RELEASES])
    found = [start for start in RELEASES if start in on_openshift or start in on_okd]
    first, last = found[0], found[-1]
    releases = f"{first}+" if last == RELEASES[-1] else str(first) if first == last else f"{first}\N{EN DASH}{last}"
    return releases if on_openshift else f"OKD {releases}"


def _starts(rule: Rule, targets: list[Version]) -> list[Version]:
    options = {name: option.default for name, option in rule.options.items()}
    return [
        start
        for start in RELEASES
        if any(rule.applies(Upgrade(start, end), options) for end in targets if not end.precedes(start))
    ]
