"""A chain of evidence: the text that each link's clue is looked for in, and what is at its end."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...model.findings import Command
from ..kinds.cluster_operators import SETTINGS
from ..kinds.pods import Pod, is_for_platform_pods

NAME = r"[a-z0-9][a-z0-9.-]{0,252}"


@dataclass(frozen=True)
class Trace:
    evidence: list[str] = field(default_factory=list)
    """From the symptom down."""
    cause: str = ""
    """What is wrong at its end, as sentences. Empty if it leads to nothing."""
    remedy: str = ""
    root: str = ""
    """The object at its end. Two chains with the same root are one fault."""
    cured_by: tuple[str, ...] = ()
    """The findings that know the cure, if they exist: each a rule's id, or `rule:object`."""
    since: str = ""
    """When the trouble at its end began, if that is known."""
    may_pass: bool = False
    """Its end is something that is on its way, such as a node that reboots."""
    commands: list[Command] = field(default_factory=list)
    faulty: tuple[str, ...] = ()
    """The other objects that `cause` speaks of, named as in `root`."""
    is_about_configuration: bool = False
    """Its end is a machine configuration that cannot be rendered or applied."""
    names_machine_config: bool = False
    decisive: str = ""
    """The line of `evidence` that names the cause, if one is known to."""
    is_vague: bool = False
    """Its cause rests on a message that many faults give, and passing ones too."""
    leads_to: str = ""
    """The namespace of the component that should have prevented its end."""

    @property
    def has_cure(self) -> bool:
        return bool(self.remedy or self.commands)

    def with_cure_from(self, *traces: Trace) -> Trace:
        """The remedy and the commands of the first that has either."""
        first = next((trace for trace in traces if trace.has_cure), self)
        return replace(self, remedy=first.remedy, commands=first.commands)

    def then(self, deeper: Trace) -> Trace:
        """The next link. Its end becomes the end, if it has one."""
        end = deeper if deeper.cause else self
        evidence, cured_by = [*self.evidence, *deeper.evidence], self.cured_by + deeper.cured_by
        is_named = self.names_machine_config or deeper.names_machine_config
        decisive = (deeper.decisive or end.decisive) if deeper.cause or not self.cause else self.decisive
        joined = replace(end, evidence=evidence, cured_by=cured_by, names_machine_config=is_named, decisive=decisive)
        return joined.with_cure_from(end, deeper, self)

    def explained_by(self, clues: Iterable[Trace]) -> Trace:
        """Its end stays, and the first clue that has a cause says why it is so."""
        found = list(clues)
        first = next((clue for clue in found if clue.cause), Trace())
        return replace(
            self,
            evidence=[*self.evidence, *(line for clue in found for line in clue.evidence)],
            cause=f"{self.cause} {first.cause}".strip(),
            root=first.root or self.root,
            cured_by=self.cured_by + tuple(entry for clue in found for entry in clue.cured_by),
            faulty=(*self.faulty, self.root, *first.faulty),
            names_machine_config=any(trace.names_machine_config for trace in (self, *found)),
            may_pass=self.may_pass and (not first.cause or first.is_vague),
            is_vague=self.is_vague if self.cause else first.is_vague,
            leads_to=first.leads_to,
            decisive=next((trace.decisive for trace in (first, *found) if trace.decisive), self.decisive),
        ).with_cure_from(first, *found)


def likeliest(leads: list[Trace]) -> Trace:
    """The first with a lasting cause, or else the first with any, or else the last."""
    with_cause = [lead for lead in leads if lead.cause]
    return min(with_cause, key=lambda lead: lead.may_pass, default=leads[-1])


class Scene(NamedTuple):
    text: str
    """The messages and log lines of one link of a chain."""
    namespaces: tuple[str, ...] = ()
    pod: Pod | None = None
    node: str = ""
    """Where the text is a node's own, or its daemon's."""
    operator: str = ""
    container: str = ""

    @property
    def speakers(self) -> set[str]:
        """Whose text it is, in the words of `KnownError.about`."""
        is_ours = is_for_platform_pods(self.pod.namespace) if self.pod else bool(self.operator)
        found = {"any": True, "node": self.node, "pod": self.pod, "platform": is_ours}
        return {name for name, is_so in found.items() if is_so}

    @property
    def values(self) -> dict[str, str]:
        """What a known error's texts may name, as far as it is known."""
        found = {"node": self.node, "operator": self.operator, "container": self.container}
        component = self.operator or (self.pod.namespace.removeprefix("openshift-") if self.pod else "")
        found["settings"] = SETTINGS[component].label if component in SETTINGS else ""
        if pod := self.pod:
            found |= {"pod": pod.name, "namespace": pod.namespace, "node": self.node or pod.node}
            kind, name = pod.workload
            found["workload"] = f"{kind.lower()}/{name}" if kind in ("Deployment", "StatefulSet", "DaemonSet") else ""
        elif len(self.namespaces) == 1:
            found["namespace"] = self.namespaces[0]
        return {name: value for name, value in found.items() if value}

    def find(self, pattern: str, most: int = 3) -> list[str]:
        """The distinct matches, or their one group. Messages quote each other, so quotes may be escaped."""
        return list(dict.fromkeys(re.findall(pattern, self.text.replace("\\", ""))))[:most]

    def line(self, pattern: str) -> str:
        """The last that matches."""
        return next(
            (line for line in reversed(self.text.split("\n")) if re.search(pattern, line.replace("\\", ""))), ""
        )


def words_of(lines: Iterable[str]) -> set[str]:
    """All that could be an object's name. Operators write `name.namespace` too."""
    words = {word.strip(".-") for line in lines for word in re.findall(r"[a-z0-9.-]+", line)}
    return words | {part for word in words for part in word.split(".")}
