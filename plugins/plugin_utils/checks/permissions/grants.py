"""The `cluster_role_grants` variable: subjects, and the rules that each needs."""

import re
from collections.abc import Mapping
from itertools import islice
from typing import Any

from ...base.objects import Json
from ...model.variables import Variable, sequence, words
from .permissions import expand
from .roles import NOBODY, Subject

MAX_PERMISSIONS = 2000
RULE_FIELDS = ("apiGroups", "resources", "resourceNames", "nonResourceURLs", "verbs")


def parse(value: Any) -> list[Json]:
    grants = []
    for number, entry in enumerate(sequence(value), 1):
        try:
            grants.append(_grant(entry))
        except ValueError as error:
            raise ValueError(f"has a fault in entry {number}: {error}") from None
    return grants


def _fields(value: Any, what: str, required: tuple[str, ...], optional: tuple[str, ...]) -> Json:
    if not isinstance(value, Mapping):
        raise ValueError(f"{what} is not a mapping")
    if unknown := [str(key) for key in value if key not in required + optional]:
        raise ValueError(f"{what} has the unknown key {unknown[0]} (known: {', '.join(required + optional)})")
    if missing := [key for key in required if not value.get(key)]:
        raise ValueError(f"{what} lacks {missing[0]}")
    return dict(value)


def _grant(entry: Any) -> Json:
    grant = _fields(entry, "it", ("subject", "rules"), ("role",))
    if not isinstance(grant["rules"], list):
        raise ValueError("rules is not a list")
    rules = [_rule(rule) for rule in grant["rules"]]
    if len(list(islice(expand(rules), MAX_PERMISSIONS + 1))) > MAX_PERMISSIONS:
        raise ValueError(f"its rules come to more than {MAX_PERMISSIONS} permissions")
    return {"subject": _subject(grant["subject"])._asdict(), "rules": rules, "role": str(grant.get("role") or "")}


def _subject(value: Any) -> Subject:
    fields = _fields(value, "the subject", ("kind", "name"), ("namespace", "apiGroup"))
    kinds = {kind.lower(): kind for kind in ("ServiceAccount", "User", "Group")}
    if not (kind := kinds.get(str(fields["kind"]).lower())):
        raise ValueError(f"the subject's kind is none of {', '.join(kinds.values())}")
    subject = Subject.of({"kind": kind, "name": str(fields["name"]), "namespace": str(fields.get("namespace") or "")})
    if subject.kind == "ServiceAccount" and not subject.is_plausible:
        raise ValueError("a ServiceAccount needs a valid name and namespace")
    if subject.name in NOBODY:
        raise ValueError(f"{subject.name} is anyone who can reach the server")
    return subject


def _rule(value: Any) -> Json:
    rule = {}
    for field, listed in _fields(value, "a rule", ("verbs",), RULE_FIELDS[:-1]).items():
        if not isinstance(listed, list) or not all(isinstance(word, str) for word in listed):
            raise ValueError(f"a rule's {field} is not a list of text")
        # An empty list of names, or one whose blanks were dropped, would mean every name.
        if not listed:
            raise ValueError(f"a rule's {field} is empty")
        if field != "apiGroups" and len(words(listed)) < len(listed):
            raise ValueError(f"a rule's {field} has a blank entry")
        rule[field] = [str(word).strip() for word in listed]
    if rule.get("nonResourceURLs"):
        if any(rule.get(field) for field in RULE_FIELDS[:3]):
            raise ValueError("a rule has both nonResourceURLs and resources")
    elif not (rule.get("apiGroups") and rule.get("resources")):
        raise ValueError('a rule needs apiGroups ("" is the core group) and resources, or nonResourceURLs')
    for word in (word for field in ("verbs", "apiGroups", "resources") for word in rule.get(field, ())):
        if not re.fullmatch(r"[a-z0-9./*_-]*", word):
            raise ValueError(f"{word!r} would never match: each verb, group and resource is one lower-case word")
    return rule


VARIABLE: Variable[list[Json]] = Variable(
    "cluster_role_grants",
    parse,
    [],
    "[Permissions that you declare](rules/permissions.md#declaring-permissions), as subjects and their rules",
    type="list",
    spec={
        "elements": "dict",
        "options": {
            "subject": {
                "description": "C(kind) (ServiceAccount, User or Group), C(name) and, for a service account, "
                "C(namespace).",
                "type": "dict",
                "required": True,
            },
            "rules": {
                "description": "Rules as a ClusterRole has them.",
                "type": "list",
                "elements": "dict",
                "required": True,
            },
            "role": {
                "description": "The ClusterRole to patch, where that is safe. By default the subject's only role of "
                "its own.",
                "type": "str",
            },
        },
    },
)
