"""A grant as a file, for a cluster whose roles are kept in git."""

import hashlib
import json
import re

import yaml

from ...base.names import without_templates
from ...base.text import printable
from ...model.findings import Manifest
from . import bodies, risks
from .granting import added_name
from .permissions import Permission, by_scope
from .policy import Policy
from .subjects import Subject


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        # Go reads more words as booleans and numbers than PyYAML does: y, n, 1e3.
        is_word = re.fullmatch(r"[A-Za-z/][\w./:-]+", data, re.A)
        return self.represent_scalar("tag:yaml.org,2002:str", data, None if is_word else '"')

    def ignore_aliases(self, data: object) -> bool:
        return True


_Dumper.add_representer(str, _Dumper.represent_str)


def of(policy: Policy, subject: Subject, permissions: list[Permission]) -> Manifest:
    """Named after its content, so that it only adds, and a later run never changes a file that is being reviewed."""
    digest = hashlib.sha256(json.dumps([policy.root, subject, sorted(permissions)]).encode()).hexdigest()[:20]
    name = f"{added_name(subject)}:{digest[:8]}"
    objects = []
    for namespace, scoped in by_scope(sorted(permissions)).items():
        key = bodies.role_key_for(policy, name, namespace)
        objects += [bodies.role(policy, key, scoped, {}), bodies.binding(policy, name, namespace, key, subject, {})]
    comments = [f"What {subject.kind} {subject.key} lacks. Read it before you apply it."]
    comments += [f"Caution, {line}" for line in risks.lines(permissions)]
    head = "".join(f"# {printable(line)}\n" for line in comments)
    text = without_templates(head + yaml.dump_all(objects, Dumper=_Dumper, explicit_start=True, sort_keys=False))
    stem = re.sub(r"[^\w.-]", "_", subject.key, flags=re.A).lstrip(".-")[:100]
    return Manifest(f"grants/{stem}-{digest}.yaml", text)
