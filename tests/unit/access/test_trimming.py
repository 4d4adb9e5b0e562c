"""What is cut from a gather's text before it is parsed."""

import copy

import pytest
import yaml

from plugins.plugin_utils.access.files.yaml_files import parse_yaml
from plugins.plugin_utils.access.offline.trimming import Wanted, trimmed
from plugins.plugin_utils.base import selectors

LABEL = "olm.copiedFrom"
NO_COPIES = Wanted(absent_labels=(LABEL,))
ENTRY = {"apiVersion": "v1", "fieldsV1": {"f:spec": {"f:a": {}}}, "manager": "kubelet"}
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


def read(document, wanted=NO_COPIES, **style):
    text = "---\n" + yaml.dump(document, Dumper=AsOc, sort_keys=False, **style)
    return parse_yaml("file", trimmed(text, wanted))


def without_field_sets(whole):
    part = copy.deepcopy(whole)
    del part["metadata"]["managedFields"][0]["fieldsV1"]
    return part


def test_only_labelled_objects_and_field_sets_go():
    original, duplicate = item("original", app="a"), item("copy", app="a", **{LABEL: "operators"})
    assert (read(original), read(duplicate)) == (without_field_sets(original), None)
    listed = read({"apiVersion": "v1", "items": [duplicate, original, duplicate], "kind": "List"})
    assert listed == {"apiVersion": "v1", "items": [without_field_sets(original)], "kind": "List"}


def test_the_field_set_that_tells_what_git_sets_stays():
    synced, expected = item("synced"), item("synced")
    of_git = {**ENTRY, "manager": "argocd-controller", "operation": "Apply"}
    synced["metadata"]["managedFields"] = [ENTRY, of_git, ENTRY]
    bare = {"apiVersion": "v1", "manager": "kubelet"}
    expected["metadata"]["managedFields"] = [bare, of_git, bare]
    assert (read(synced), read({"apiVersion": "v1", "items": [synced]})["items"]) == (expected, [expected])


@pytest.mark.parametrize("style", [{"indent": 4}, {"default_flow_style": True}])
def test_another_layout_is_left_whole(style):
    assert read(item("original"), **style) == item("original")


@pytest.mark.parametrize(
    ("labels", "fields", "names"),
    [
        ("tier", "", ["first"]),
        ("tier=web", "", ["first"]),
        ("tier!=web", "", ["first", "second"]),
        ("", "metadata.name=second", ["second"]),
        ("", "metadata.name!=second", ["first", "second"]),
        ("", "type!=Normal", ["second"]),
    ],
)
def test_a_list_loses_only_what_the_selectors_rule_out(labels, fields, names):
    items = [
        item("first", tier="web") | {"type": "Normal"},
        item("second") | {"note": "\n  type: Normal\ntype: Normal"},
    ]
    listed = read({"apiVersion": "v1", "items": items, "kind": "List"}, Wanted.by(selectors.parse(labels), fields))
    assert [found["metadata"]["name"] for found in listed["items"]] == names


def test_an_object_with_none_of_the_signs_goes_unless_its_file_is_cut_short():
    wanted, kept, other = Wanted(signs=("gone", "tier"), field_sets=True), item("kept", tier="web"), item("other")
    assert (read(kept, wanted), read(other, wanted)) == (kept, None)
    assert read({"apiVersion": "v1", "items": [other, kept, other], "kind": "List"}, wanted)["items"] == [kept]
    with pytest.raises(ValueError, match="not valid YAML"):
        parse_yaml("file", trimmed('apiVersion: v1\nmetadata:\n  name: "oth', wanted))


def test_a_list_that_is_cut_short_in_an_unwanted_object_is_still_refused():
    text = 'apiVersion: v1\nitems:\n- metadata:\n    name: "oth\n'
    with pytest.raises(ValueError, match="not valid YAML"):
        parse_yaml("file", trimmed(text, Wanted(words=("wanted",))))


def test_the_counts_of_an_api_lose_only_their_verbs():
    def counts(**more):
        return {"apiVersion": "v1", "status": {"byUser": [{**more, "requestCount": 3, "username": "a"}] * 2}}

    assert read(counts(byVerb=[{"requestCount": 3, "verb": "get"}] * 2), Wanted(verbs=False)) == counts()
