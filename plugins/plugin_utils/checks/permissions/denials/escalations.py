"""Refusals to write a role or binding. They list the permissions that the writer does not hold itself."""

import re
from collections.abc import Iterator
from itertools import product

from .denial import Denial
from .escapes import value
from .sentences import TEXT

USER_FIRST = re.compile(
    rf'user "({TEXT})" (?:\(groups=\[[^\[\]\n]*\]\) is attempting to grant RBAC permissions not currently held'
    r"|cannot grant extra privileges):"
)
USER_LAST = re.compile(r"attempt to grant extra privileges: \[")
# What follows is `ownerrules`, which the user does hold.
TRAILING_USER = re.compile(r"\] user=&(?:amp;)?\{([^\[\n]{0,1024}) \[")
RULE = re.compile(r"(?:\s|\\[nrt]){0,200}(?:PolicyRule)?\{([^{}]{0,4096})\}")
FIELDS = ("Verbs", "APIGroups", "Resources", "ResourceNames", "NonResourceURLs")
NAMED_LIST = re.compile(rf"\b({'|'.join(FIELDS)}):\[([^\[\]]*)\]")
UNNAMED_LIST = re.compile(r"\[([^\[\]]*)\]")
QUOTED = re.compile(r'"([^"]*)"')
CLUSTER_KIND = re.compile(rf'clusterrole(?:binding)?s?[\w.]{{0,40}} "{TEXT}" is forbidden: $')
LOOK_BACK = 400
# Servers list one resource per rule. Without a limit a made-up rule would multiply into millions.
MAX_PER_RULE = 64


def find(text: str) -> Iterator[tuple[int, Denial]]:
    seen = set()
    for start, user, rules in _messages(text):
        lead = text[max(0, start - LOOK_BACK) : start]
        is_cluster_wide = bool(CLUSTER_KIND.match(lead, max(0, lead.rfind("clusterrole", 0, lead.rfind(' "')))))
        for rule in rules:
            if (key := (user, rule, is_cluster_wide)) not in seen:
                seen.add(key)
                for denial in _denials(value(user), rule):
                    yield start, denial._replace(origin="cluster role" if is_cluster_wide else "role")


def _messages(text: str) -> Iterator[tuple[int, str, list[str]]]:
    for match in USER_FIRST.finditer(text):
        yield match.start(), match[1], _rules(text, match.end())[0]
    for match in USER_LAST.finditer(text):
        rules, end = _rules(text, match.end())
        if user := TRAILING_USER.match(text, end):
            yield match.start(), user[1].rpartition(" ")[0], rules


def _rules(text: str, position: int) -> tuple[list[str], int]:
    rules = []
    while match := RULE.match(text, position):
        rules.append(match[1])
        position = match.end()
    return rules, position


def _denials(user: str, rule: str) -> list[Denial]:
    fields = dict(
        zip(FIELDS, UNNAMED_LIST.findall(rule), strict=False) if rule[:1] == "[" else NAMED_LIST.findall(rule)
    )
    verbs, groups, resources, names, urls = (_words(fields.get(field, "")) for field in FIELDS)
    # Go prints the list of the core group alone as [].
    groups, names = groups or [""], names or [""]
    if len(verbs) * (len(groups) * len(resources) * len(names) + len(urls)) > MAX_PER_RULE:
        return []
    return [
        *(Denial(user, verb, g, r, name or None) for g, r, name, verb in product(groups, resources, names, verbs)),
        *(Denial(user, verb, path=url) for url, verb in product(urls, verbs)),
    ]


def _words(listed: str) -> list[str]:
    return list(map(value, QUOTED.findall(listed) if '"' in listed else listed.split(" "))) if listed else []
