"""A cheap part of what `ansible-test sanity` asks of a collection."""

import re

from lab.playbooks import ROOT


def test_each_module_has_the_licence_and_an_author_in_the_form_that_ansible_test_takes():
    required = re.compile(
        r"(?ms)\A#[^\n]*\n# GNU General Public License v3\.0\+.*^author: [^\n]*\((@[\w-]+|!UNKNOWN)\)$"
    )
    assert [path.name for path in ROOT.glob("plugins/modules/*.py") if not required.match(path.read_text())] == []


def test_no_plugin_has_an_assert():
    assert [
        path.name for path in ROOT.glob("plugins/**/*.py") if re.search(r"(?m)^\s*assert\b", path.read_text())
    ] == []


def test_what_is_ignored_exists_and_has_a_reason():
    lines = {line for file in ROOT.glob("tests/sanity/ignore-*.txt") for line in file.read_text().splitlines()}
    assert lines
    assert [line for line in lines if " # " not in line or not (ROOT / line.split()[0]).exists()] == []
