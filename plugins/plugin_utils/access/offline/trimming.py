"""Cutting what no rule needs out of a gather's YAML, which is slow to parse.

It goes by the indentation that oc writes. Text inside a value is indented further, and any other layout is left whole.
"""

import re
from typing import NamedTuple

from ...base.objects import GIT_MANAGERS
from ...base.selectors import Selector

LIST = re.compile(r"^items:\n(?=- )", re.M)
ITEM = re.compile(r"\n(?=[^ \n])")
OF_GIT = f"manager: (?:{'|'.join(name for names in GIT_MANAGERS for name in names)})\n"
# The calls of each user by verb are half of an APIRequestCount.
BY_VERB = re.compile(r"\n( +)- byVerb:(?:\n\1  [- ] .*)+\n\1 (?= \w)")


class Wanted(NamedTuple):
    """What may be cut. Some objects that are not wanted stay, so the caller selects again."""

    absent_labels: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    """Each is somewhere in the text of a wanted object."""
    signs: tuple[str, ...] = ()
    """If there are any, one of them is."""
    absent_end: str = ""
    """No wanted object ends with it. oc sorts the fields, so an event's type comes last."""
    field_sets: bool = False
    """All those in managedFields. Those that tell what Git sets stay anyway."""
    verbs: bool = True

    @classmethod
    def by(cls, labels: Selector, fields: str, signs: tuple[str, ...] = ()) -> "Wanted":
        """From the selectors of a request."""
        absent = tuple(found.key for found in labels if found.operator == "DoesNotExist")
        words = [found.key for found in labels if found.operator in ("Exists", "In")]
        words += re.findall(r"^metadata\.name=([\w.:-]+)$", fields)
        end = fields.replace("!=", ": ") if re.fullmatch(r"\w+!=\w+", fields) else ""
        return cls(absent, tuple(words), signs, end)


def trimmed(text: str, wanted: Wanted) -> str:
    if text.count("\n---") or not text.startswith(("---\n", "apiVersion: ")):
        return text
    listed = LIST.search(text)
    indent = "  " if listed else ""
    if not listed and text.endswith("\n") and not _has_a_sign(wanted, text):
        return ""
    if listed and (wanted.words or wanted.signs or wanted.absent_end):
        # The last part stays, so that a file which is cut short fails as it would whole.
        *parts, last = ITEM.split(text)
        text = "\n".join([*(part for part in parts if part[:2] != "- " or _may_be(wanted, part)), last])
    for label in wanted.absent_labels:
        is_labelled = _labelled(indent, label).search
        if not listed:
            text = "" if is_labelled(text) else text
        else:
            text = "\n".join(part for part in ITEM.split(text) if not (part[:2] == "- " and is_labelled(part)))
    if not wanted.verbs:
        text = BY_VERB.sub(r"\n\1-", text)
    if wanted.field_sets:
        return text
    field_set = re.compile(rf"\n{indent}    fieldsV1:(?:\n{indent}      .*)+(?!.*\n{indent}(?:      |    {OF_GIT}))")
    return re.sub(rf"\n{indent}  managedFields:(?:\n{indent}  [- ] .*)+", lambda m: field_set.sub("", m[0]), text)


def _may_be(wanted: Wanted, item: str) -> bool:
    is_ruled_out = wanted.absent_end and item.endswith(f"\n  {wanted.absent_end}")
    return not is_ruled_out and all(word in item for word in wanted.words) and _has_a_sign(wanted, item)


def _has_a_sign(wanted: Wanted, item: str) -> bool:
    return not wanted.signs or any(sign in item for sign in wanted.signs)


def _labelled(indent: str, label: str) -> re.Pattern[str]:
    within_metadata, among_labels = rf"(?:\n{indent}  .*|\n(?=\n))*?", rf"(?:\n{indent}    .*)*?"
    return re.compile(
        rf"\n{indent}metadata:{within_metadata}\n{indent}  labels:{among_labels}\n{indent}    {re.escape(label)}: "
    )
