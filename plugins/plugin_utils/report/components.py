"""gitops/: a kustomize component for each change that is left to Git, and the note by which later runs follow it."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from ..base.codec import decode, encode
from ..base.errors import MALFORMED, InputError
from ..base.names import file_name, without_templates
from ..base.text import printable
from ..model.handovers import Handover, Tracked
from .storage import write

FORMAT = 1
HEAD = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n"


def save(root: Path, handovers: Iterable[Handover], mode: int) -> None:
    for handover in handovers:
        for name, text in files(handover).items():
            write(root / str(handover.path) / name, text, mode)


def files(handover: Handover) -> dict[str, str]:
    """By name, within its directory."""
    if not handover.path:
        return {}
    added = {f"object-{number}.yaml": _yaml(body) for number, body in enumerate(handover.resources, 1)}
    comments = (f"# {line}".rstrip() + "\n" for paragraph in _header(handover) for line in _lines(paragraph))
    resources = "resources:\n" * bool(added) + "".join(f"- {name}\n" for name in added)
    patches = "".join(
        f"- target:\n{textwrap.indent(_yaml(one['target']), '    ')}"
        f"  patch: |-\n{textwrap.indent(_yaml(one['patch']), '    ')}"
        for one in handover.patches
    )
    return {
        "kustomization.yaml": f"{without_templates(''.join(comments))}{HEAD}{resources}patches:\n{patches}",
        **added,
    }


def _lines(paragraph: str) -> list[str]:
    """A line break in a cluster's text must not end the comment."""
    return textwrap.wrap(printable(paragraph), 116, break_long_words=False, break_on_hyphens=False) or [""]


def _header(handover: Handover) -> Iterator[str]:
    yield f"{handover.subject}: {handover.fault or handover.description}"
    yield f"Applied by: {handover.applier}"
    yield from (f"{label.capitalize()}: {text}" for label, text in handover.origin.items())
    yield ""
    if handover.cure:
        yield from (f"The lasting cure: {handover.cure}", "")
    yield f"This component: {handover.description}."
    if handover.until_upgraded:
        yield f"It is TEMPORARY. Take it out again after the update. {handover.on_removal}"
    else:
        yield "It is lasting. Keep it, or make the same change in the object's own manifest."
    yield from (f"Caution: {caution}" for caution in handover.cautions)
    yield ""
    yield "Copy this directory beside the kustomization.yaml that has the object, and add this line under components:"
    yield f"  - {handover.name}"
    yield "Removing the line undoes the change. kustomize skips a patch whose target it does not find, so compare the"
    yield "output of `oc kustomize` before you commit. A target's namespace `default` matches a manifest that has none."
    if "chart" in handover.origin:
        yield "If no kustomization renders the chart, make the same change in the chart's values or template instead."


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        """Go and Python disagree on which bare words are numbers or booleans."""
        is_plain = data[:1].isalpha() and len(data) > 1 and data.isascii() and data.isprintable() and "{" not in data
        return self.represent_scalar("tag:yaml.org,2002:str", data, None if is_plain else '"')


_Dumper.add_representer(str, _Dumper.represent_str)


def _yaml(value: Any) -> str:
    return without_templates(yaml.dump(value, Dumper=_Dumper, sort_keys=False, width=1 << 20))


def _note(root: Path, key: str) -> Path:
    return root / "seen" / f"gitops-{file_name(key)}.json"


def recall(root: Path, key: str) -> list[Tracked]:
    """Raises ValueError if what is stored cannot be used."""
    if not (path := _note(root, key)).exists():
        return []
    try:
        stored = json.loads(path.read_bytes())
        if (version := stored["format"]) != FORMAT:
            raise InputError(f"{path} has format {version!r}, and this release reads format {FORMAT}. Move it away.")
        return decode(list[Tracked], stored["changes"])
    except (*MALFORMED, OSError):
        raise ValueError(f"{path} is damaged, so check yourself which components in Git are temporary.") from None


def remember(root: Path, key: str, tracked: Iterable[Tracked], mode: int) -> None:
    left = [
        replace(one, status="waiting") if one.status == "to_commit" else one for one in tracked if not one.is_settled
    ]
    text = json.dumps({"format": FORMAT, "changes": encode(left)}, indent=1) + "\n"
    write(_note(root, key), text if left else None, mode)
