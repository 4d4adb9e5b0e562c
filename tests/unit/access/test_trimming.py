"""What is cut from a gather's text before it is parsed."""

import copy

import pytest
import yaml

from plugins.plugin_utils.access.files.yaml_files import parse_yaml
from plugins.plugin_utils.access.offline.trimming import trimmed

LABEL = "olm.copiedFrom"
ENTRY = {"apiVersion": "v1", "fieldsV1": {"f:spec": {"f:a": {}}}, "manager": "argocd"}
LOOK_ALIKE = yaml.safe_dump({"metadata": {"labels": {LABEL: "x"}, "managedFields": [ENTRY]}})


def item(name, **labels):
    metadata = {"annotations": {"a": f"one\n\n{LOOK_ALIKE}"}, "labels": labels, "managedFields": [ENTRY], "name": name}
    spec = {"metadata": {"labels": {LABEL: "x"}}}
    return {"apiVersion": "v1", "data": {"n": 1, 2: None, "text": LOOK_ALIKE}, "metadata": metadata, "spec": spec}


class AsOc(yaml.SafeDumper):
    def ignore_aliases(self, _):
        return True

    def represent_scalar(self, tag, value, style=None):
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


def read(document, **style):
    text = "---\n" + yaml.dump(document, Dumper=AsOc, sort_keys=False, **style)
    return parse_yaml("file", trimmed(text, [LABEL], keeps_field_sets=False))


def without_field_sets(whole):
    part = copy.deepcopy(whole)
    del part["metadata"]["managedFields"][0]["fieldsV1"]
    return part


def test_only_labelled_objects_and_field_sets_go():
    original, duplicate = item("original", app="a"), item("copy", app="a", **{LABEL: "operators"})
    assert (read(original), read(duplicate)) == (without_field_sets(original), None)
    listed = read({"apiVersion": "v1", "items": [duplicate, original, duplicate], "kind": "List"})
    assert listed == {"apiVersion": "v1", "items": [without_field_sets(original)], "kind": "List"}


@pytest.mark.parametrize("style", [{"indent": 4}, {"default_flow_style": True}])
def test_another_layout_is_left_whole(style):
    assert read(item("original"), **style) == item("original")
