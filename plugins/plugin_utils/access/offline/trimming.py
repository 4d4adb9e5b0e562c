"""Cutting what no rule needs out of a gather's YAML, which is slow to parse.

It goes by the indentation that oc writes. Text inside a value is indented further, and any other layout is left whole.
"""

import re
from collections.abc import Collection

LIST = re.compile(r"^items:\n(?=- )", re.M)
ITEM = re.compile(r"\n(?=[^ \n])")


def trimmed(text: str, unwanted_labels: Collection[str], keeps_field_sets: bool) -> str:
    """Without the objects that have one of the labels, and without the field sets in managedFields."""
    if text.count("\n---") or not text.startswith(("---\n", "apiVersion: ")):
        return text
    listed = LIST.search(text)
    indent = "  " if listed else ""
    for label in unwanted_labels:
        is_labelled = _labelled(indent, label).search
        if not listed:
            text = "" if is_labelled(text) else text
        else:
            text = "\n".join(part for part in ITEM.split(text) if not (part[:2] == "- " and is_labelled(part)))
    if keeps_field_sets:
        return text
    field_set = re.compile(rf"\n{indent}    fieldsV1:(?:\n{indent}      .*)+")
    return re.sub(rf"\n{indent}  managedFields:(?:\n{indent}  [- ] .*)+", lambda m: field_set.sub("", m[0]), text)


def _labelled(indent: str, label: str) -> re.Pattern[str]:
    within_metadata, among_labels = rf"(?:\n{indent}  .*|\n(?=\n))*?", rf"(?:\n{indent}    .*)*?"
    return re.compile(
        rf"\n{indent}metadata:{within_metadata}\n{indent}  labels:{among_labels}\n{indent}    {re.escape(label)}: "
    )
