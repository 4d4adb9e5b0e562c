"""Checking a rule's file, once it is YAML no more. Each mistake names its rule and its key."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import MISSING, fields, replace
from functools import partial
from typing import Any, TypeVar, get_args

from ..base import selectors
from ..base.objects import NAMED_BY_TOKEN, NAMESPACE_NAME, Json, dig
from ..base.patch_ranges import Patches
from ..base.text import did_you_mean, first_line
from ..base.versions import Release
from ..model import variables
from ..model.findings import Effect
from . import expressions
from .definition import Definition, Fix, Query

T = TypeVar("T")
Parser = Callable[[Any], Any]
FORMAT = 1
PLATFORMS = (
    *("AWS", "Azure", "BareMetal", "GCP", "Libvirt", "OpenStack", "None", "VSphere", "oVirt", "IBMCloud"),
    *("KubeVirt", "EquinixMetal", "PowerVS", "AlibabaCloud", "Nutanix", "External"),
)
SECRET_KINDS = ("secrets", *NAMED_BY_TOKEN, "useroauthaccesstokens", "oauthclients")
OTHER_NAMES = {"kind": "resource", "selector": "label_selector", "patch": "set", "condition": "when"}


class KeyMistakeError(ValueError):
    def __init__(self, key: str, problem: str) -> None:
        super().__init__(f"the key {key} {problem}")
        self.key, self.problem = key, problem


def definitions(document: Any, file: str = "", checks_jinja: bool = True) -> Iterator[Definition]:
    """Raises ValueError, worded to follow "in which". To check an expression is to compile it, which is slow."""
    if isinstance(document, Mapping) and "id" not in document:
        if document.get("format", FORMAT) not in (FORMAT, str(FORMAT)):
            raise KeyMistakeError("format", f"is {document['format']}, and this release reads format {FORMAT}")
        document = _checked(document, {"format": str, "rules": lambda rules: rules}).get("rules")
    if not isinstance(document, list):
        raise ValueError('there is no list of rules. Each rule starts with "- id:"')
    for number, entry in enumerate(document, 1):
        try:
            rule = _built(Definition, RULE_KEYS, entry)
            if checks_jinja:
                _compile(rule)
            yield replace(_consistent(rule), file=file)
        except ValueError as error:
            where = f"the rule {first_line(str(dig(entry, 'id', default=f'number {number}')), 80)}"
            raise ValueError(f"{where} has a mistake: {'' if hasattr(error, 'key') else 'it '}{error}") from None


def _checked(given: Any, parsers: Mapping[str, Parser]) -> Json:
    if not isinstance(given, Mapping):
        raise ValueError("is not a mapping of keys and values")
    values = {}
    for key, value in given.items():
        if key not in parsers:
            hint = did_you_mean(OTHER_NAMES.get(key, str(key)), parsers) or f". The keys are {', '.join(parsers)}"
            raise KeyMistakeError(str(key), f"is unknown{hint}")
        try:
            if value is None:
                raise ValueError("has no value")
            values[key] = parsers[key](value)
        except KeyMistakeError as error:
            raise KeyMistakeError(f"{key}.{error.key}", error.problem) from None
        except ValueError as error:
            raise KeyMistakeError(key, str(error)) from None
    return values


def _built(kind: type[T], parsers: Mapping[str, Parser], given: Any) -> T:
    values = _checked(given, parsers)
    for field in fields(kind):  # type: ignore[arg-type]
        if field.default is MISSING and field.name not in values:
            raise KeyMistakeError(field.name, "is missing")
    return kind(**values)


def _compile(rule: Definition) -> None:
    conditions = {"when": rule.when, "only_with.when": rule.only_with.when if rule.only_with else ()}
    texts = {"summary": (rule.summary,), "evidence": rule.evidence, "remedy": (rule.remedy,)}
    for key, sources in (conditions | texts).items():
        try:
            for source in sources:
                expressions.compiled(source, key in texts)
        except ValueError as error:
            raise KeyMistakeError(key, str(error)) from None


def _consistent(rule: Definition) -> Definition:
    fix = rule.fix or Fix()
    changes_fields = bool(fix.set or fix.remove)
    mistakes = (
        (not rule.when and not rule.must_exist, "when", "is missing. To report every object, write when: true"),
        (rule.must_exist and not rule.name, "must_exist", "needs the key name"),
        (rule.must_exist and rule.label_selector, "must_exist", "cannot be used with label_selector"),
        (rule.since and rule.until and rule.until < rule.since, "until", "is earlier than since"),
        (rule.since and rule.gate and rule.gate < rule.since, "gate", "is earlier than since"),
        (rule.fix and not (changes_fields or fix.create), "fix", "has none of set, remove and create"),
        (changes_fields and not rule.when, "fix", "changes an object that exists, so the rule needs the key when"),
        (fix.create and not rule.must_exist, "fix.create", "needs must_exist: true"),
        (fix.create and fix.temporary, "fix.temporary", "cannot be used with create"),
        (fix.during_update and rule.effect != "stalls_update", "fix.during_update", "needs effect: stalls_update"),
    )
    for _, key, problem in (mistake for mistake in mistakes if mistake[0]):
        raise KeyMistakeError(key, problem)
    return rule


def _text(value: Any) -> str:
    if isinstance(value, Mapping):
        raise ValueError("is not text. Put it in quotes if it has a colon, or starts with a brace")
    if not (text := variables.text(value)):
        raise ValueError("is empty")
    return text


def _sentence(value: Any) -> str:
    return " ".join(_text(value).split())


def _spelled(pattern: str, wanted: str) -> Parser:
    def parse(value: Any) -> str:
        if not re.fullmatch(pattern, text := _text(value)):
            raise ValueError(f"is {first_line(text, 80)}, which is not {wanted}")
        return text

    return parse


def _one_of(*choices: str) -> Parser:
    def parse(value: Any) -> str:
        if found := next((choice for choice in choices if choice.lower() == _text(value).lower()), None):
            return found
        raise ValueError(f"is {first_line(_text(value), 80)}, which is not one of {', '.join(choices)}")

    return parse


def _each(parse: Parser) -> Parser:
    def parse_all(value: Any) -> tuple[Any, ...]:
        if value == []:
            raise ValueError("is an empty list")
        return tuple(map(parse, value if isinstance(value, list) else [value]))

    return parse_all


def _resource(value: Any) -> str:
    resource: str = _spelled(r"[a-z][a-z0-9-]*", "a plural in lower case and with no group, such as deployments")(value)
    if resource in SECRET_KINDS:
        raise ValueError(f"is {resource}. They hold credentials, so no rule may read them")
    return resource


def _selector(value: Any) -> str:
    if isinstance(value, Mapping):
        value = ",".join(f"{key}={_text(wanted)}" for key, wanted in value.items())
    selectors.parse(selector := _text(value))
    return selector


def _condition(value: Any) -> str:
    return str(value) if isinstance(value, bool) else _text(value)


def _release(value: Any) -> Release:
    if (version := variables.version(value)).patch is not None:
        raise ValueError(f'is {version}, but it takes a release with no patch, such as "4.16"')
    return version.release


def _patches(value: Any) -> Patches:
    ends = _checked(value, {"from": variables.version, "fixed_in": variables.version})
    if not (first := ends.get("from")):
        raise KeyMistakeError("from", "is missing")
    fixed = ends.get("fixed_in")
    if fixed and (fixed.release != first.release or (fixed.patch or 0) <= (first.patch or 0)):
        raise KeyMistakeError("fixed_in", f"is not a later patch of the same release as {first}")
    return Patches(first.release, first.patch or 0, fixed.patch if fixed else None)


def _content(value: Any, own_keys: tuple[str, ...] = ("apiVersion", "kind")) -> Json:
    """A part of an object."""
    if not isinstance(value, dict) or not value:
        raise ValueError("is not a mapping of fields, such as {spec: {replicas: 0}}")
    try:
        is_json = json.loads(json.dumps(value, allow_nan=False)) == value
    except (TypeError, ValueError):
        is_json = False
    if not is_json:
        raise ValueError("has a key that is not text, or a value that JSON does not have. Put it in quotes")
    for key in value:
        if key in ("status", *own_keys):
            raise KeyMistakeError(key, "cannot be written by a fix")
        if "." in key:
            raise KeyMistakeError(key, "is a path. Write each of its parts as a mapping, as in {spec: {replicas: 0}}")
    if not isinstance(metadata := value.get("metadata", {}), dict):
        raise KeyMistakeError("metadata", "is not a mapping")
    for key, entries in metadata.items():
        if key not in ("labels", "annotations"):
            raise KeyMistakeError(f"metadata.{key}", "cannot be written by a fix. Only labels and annotations can")
        if not isinstance(entries, dict) or not all(isinstance(entry, str | None) for entry in entries.values()):
            raise KeyMistakeError(f"metadata.{key}", "is not a mapping of texts. Put each value in quotes")
    return value


def _entries(value: Any) -> Json:
    def ends_in_lists(part: Any) -> bool:
        return all(map(ends_in_lists, part.values())) if isinstance(part, dict) else isinstance(part, list)

    if not ends_in_lists(content := _content(value)):
        raise ValueError("takes lists of the entries to take out. To remove a field, set it to null")
    return content


def _body(value: Any) -> Json:
    if not isinstance((body := _content(value, ("apiVersion",))).get("kind"), str):
        raise KeyMistakeError("kind", "is missing")
    return body


QUERY_KEYS: dict[str, Parser] = {
    "api_version": _spelled(r"v1|[a-z0-9][a-z0-9.-]*/v[a-z0-9]+", "an API version, such as v1 or apps/v1"),
    "resource": _resource,
    "namespace": _spelled(NAMESPACE_NAME.pattern, "the name of one namespace"),
    "name": _spelled(r"[\w.:@-]+", "the name of one object"),
    "label_selector": _selector,
    "when": _each(_condition),
    "optional": variables.boolean,
}
FIX_KEYS: dict[str, Parser] = {
    "set": _content,
    "remove": _entries,
    "create": _body,
    "description": _sentence,
    "caution": _sentence,
    "since": _release,
    **dict.fromkeys(("temporary", "during_update", "despite_owner"), variables.boolean),
    "rollout": _one_of("control_plane", "reload", "reboot"),
}
RULE_KEYS: dict[str, Parser] = {
    # It becomes the value of a label, and a part of a name.
    "id": _spelled(r"[a-z]([a-z0-9_-]{0,61}[a-z0-9])?", "a word of at most 63 small letters, digits, _ and -"),
    **QUERY_KEYS,
    "effect": _one_of(*get_args(Effect)),
    "summary": _sentence,
    "evidence": _each(_sentence),
    "remedy": _sentence,
    "title": _sentence,
    "impact": _sentence,
    "source": _spelled(r"https?://[^\s<>\"]+", "an address that starts with https:// or http://"),
    "only_with": partial(_built, Query, QUERY_KEYS),
    **dict.fromkeys(("must_exist", "skip_hosted", "may_pass", "holds_drains"), variables.boolean),
    **dict.fromkeys(("since", "until", "target_since", "gate"), _release),
    "targets": _each(_patches),
    "product": _one_of("okd", "openshift"),
    "platforms": _each(_one_of(*PLATFORMS)),
    "symptom_of": _each(_text),
    "fix": partial(_built, Fix, FIX_KEYS),
}
