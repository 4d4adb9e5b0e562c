import pytest
import yaml

from plugins.plugin_utils.base import yaml_parser
from plugins.plugin_utils.inputs import option_files

ENDLESS = "a0: &a0 {x: y}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}, *a{n}]}}\n" for n in range(30))


def test_aliases_and_merges_mean_what_they_do_in_pyyaml():
    text = "a: &a {x: [1, 2.5, no, ~], 7: &s text}\nb: {<<: *a, y: *s}\nc: [*a, *a]\n"
    assert yaml_parser.load(text, allows_aliases=True) == yaml.safe_load(text)
    with pytest.raises(yaml_parser.LimitError, match="has YAML aliases"):
        yaml_parser.load(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# only a comment\n",
        "a:\n- 1\n- '1'\n- [0x1f, 010, 1_0, 1e3, 1.5e+3, .inf, yes, No, ~, null, '', {}]\n",
        "b:\n7: |\n  true\n'8': >\n  9\n",
        "a: 1\na: 2\n",
        "a: !!str 1\n!!str 2: !!float 3\nb: !!set {c}\n",
        "a: {<<: {b: 1}, '<<': 2}\n",
        "[" * 120 + "]" * 120,
    ],
)
def test_values_are_those_of_pyyaml(text):
    assert repr(yaml_parser.load(text)) == repr(yaml.safe_load(text))


@pytest.mark.parametrize("text", ["a: 1\n---\nb: 2\n", "[a]: 1\n", "a: !other 1\n", "a: <<\n"])
def test_what_pyyaml_refuses_is_refused(text):
    with pytest.raises(yaml.YAMLError):
        yaml_parser.load(text)


@pytest.mark.parametrize("text", ["&a [*a]", "&a {k: [*a]}", ENDLESS], ids=["list", "mapping", "merges"])
def test_aliases_that_stand_for_too_much_are_refused(text):
    with pytest.raises(yaml_parser.LimitError, match="more than 100000 values"):
        yaml_parser.load(text, allows_aliases=True)


def test_a_cluster_service_version_has_the_same_guard(tmp_path):
    (tmp_path / "csv.yaml").write_text(ENDLESS)
    with pytest.raises(ValueError, match=r"csv\.yaml, which has YAML aliases that stand for more"):
        option_files._csvs_in(str(tmp_path / "csv.yaml"))


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("a: [", "line 1"),
        ("a: [\n", "line 1"),
        ("a: 1\nb: 'open\nc: 3\nd: 4\n", "lines 2 to 4"),
        ("a: 1\nb: [x, y\nc: 3\n", "lines 2 to 3"),
        ("a: 1\nno colon\nc: 3\n", "line 2"),
        ("a: 1\nb:\n\tc: 3\n", "line 3"),
        ("a:\n  b: 1\n c: 2\n", "line 3"),
    ],
)
def test_a_syntax_error_names_lines_that_exist_and_hold_its_cause(text, place):
    with pytest.raises(yaml.YAMLError) as caught:
        yaml_parser.load(text)
    assert yaml_parser.problem(caught.value).endswith(f", {place}")
