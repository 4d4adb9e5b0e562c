"""What a later monitoring operator rejects in a config.yaml, and the edits that cure it. No value is kept."""

import difflib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import yaml

from ...base.redaction import HIDDEN, without_secrets
from ...base.releases import is_studied
from ...base.text import first_line
from ...base.versions import Release, release_name
from ...model.details import Splice
from . import yaml_text
from .config_keys import Keys

Topic = Literal["config", "label", "adapter"]
"""Each has a rule of its own."""
FIRST_STRICT = (4, 17)
RESERVED_LABELS = ("prometheus", "prometheus_replica", "cluster")


@dataclass(frozen=True)
class Fault:
    topic: Topic
    gate: Release
    """The last release that runs with it."""
    evidence: str
    cure: str
    before: dict[str, str]
    after: dict[str, str]
    splice: Splice | None = None
    """None where only the user can decide."""


def faults_in(text: str, keys: Keys, release: Release) -> list[Fault]:
    """In the order of the text. Raises yaml.YAMLError."""
    faults = list(_Walk(text, max(release, FIRST_STRICT)).below(yaml_text.parsed(text), keys, "", ""))
    return [replace(fault, splice=None) for fault in faults] if faults and yaml_text.has_aliases(text) else faults


def splices_for(topic: Topic, text: str, keys: Keys, release: Release) -> list[Splice]:
    """One at a time, because each moves the rest of the text. Empty if the result would not parse."""
    splices: list[Splice] = []
    try:
        while splice := next((f.splice for f in faults_in(text, keys, release) if f.topic == topic and f.splice), None):
            splices.append(splice)
            text = splice.of(text)
    except yaml.YAMLError:
        return []
    return splices


@dataclass
class _Walk:
    text: str
    release: Release

    def __post_init__(self) -> None:
        self._seen: set[tuple[int, int]] = set()

    def below(self, node: yaml.Node | None, keys: Keys, path: str, parent: str) -> Iterator[Fault]:
        # Aliases can make a short text stand for an endless one.
        if (visit := (id(node), id(keys))) in self._seen:
            return
        self._seen.add(visit)
        if isinstance(node, yaml.SequenceNode):
            for index, entry in enumerate(node.value):
                yield from self.below(entry, keys, f"{path}[{index}]", parent)
        elif isinstance(node, yaml.MappingNode):
            for position, (key, value) in enumerate(node.value):
                if key.tag.endswith(":merge"):
                    yield from self.below(value, keys, path, parent)
                elif isinstance(key, yaml.ScalarNode):
                    yield from self._entry(node, position, keys, path, parent)

    def _entry(self, mapping: yaml.MappingNode, position: int, keys: Keys, path: str, parent: str) -> Iterator[Fault]:
        key, value = mapping.value[position]
        names = [str(other.value) for other, _ in mapping.value]
        above = f"{path}." if path else ""
        where = above + first_line(without_secrets(key.value), 80)

        def removal(topic: Topic, gate: Release, evidence: str, what: str = where) -> Fault:
            splice = yaml_text.removing(self.text, mapping, position)
            return Fault(topic, gate, evidence, f"remove {what}", {where: HIDDEN}, {}, splice)

        known = list(keys or ())
        name = next((name for name in known if name.lower() == key.value.lower()), "") if keys else key.value
        if keys and not name:
            if not is_studied(self.release):
                return  # The key may be new in that release.
            close = difflib.get_close_matches(key.value, known, n=1, cutoff=0.8)
            hint = (
                f" If you meant {close[0]}, correct the key yourself, because the setting then takes effect."
                if close
                else ""
            )
            yield removal("config", FIRST_STRICT, f"{where} is not a valid key in {release_name(self.release)}.{hint}")
            return
        if key.value in names[position + 1 :]:
            evidence = f"{where} is set again further down, and only the last value counts."
            fault = removal("config", FIRST_STRICT, evidence, f"the earlier {where}")
            # The operator reads a text that starts with a brace as JSON, and then merges the two.
            yield replace(fault, splice=None) if self.text.lstrip().startswith("{") else fault
            return
        if name != key.value:
            evidence, cure = f"{where} must be spelled {name}.", f"rename {where} to {name}"
            is_alone = [other.lower() for other in names].count(name.lower()) == 1
            splice = yaml_text.replacing(key, name) if is_alone else None
            cure = cure if is_alone else f"merge {where} with its other spelling, as {name}"
            yield Fault("config", (4, 18), evidence, cure, {where: HIDDEN}, {above + name: HIDDEN}, splice)
        if (parent, name, value.value) == ("additionalAlertmanagerConfigs", "apiVersion", "v1"):
            evidence, splice = f"{where} is v1, which 4.19 does not support.", yaml_text.replacing(value, "v2")
            yield Fault("config", (4, 18), evidence, f"set {where} to v2", {where: "v1"}, {where: "v2"}, splice)
        elif parent == "externalLabels" and name in RESERVED_LABELS:
            yield Fault("label", (4, 19), f"{where} is a label that 4.20 reserves.", f"rename {where}", {}, {})
        elif (parent, name) == ("", "k8sPrometheusAdapter") and not value.tag.endswith(":null"):
            yield removal("adapter", (4, 22), f"{where} is set. It has had no effect since 4.16.")
        yield from self.below(value, keys[name] if keys else None, where, name)
