"""Reading `remediation_rules`: the files of the user's own rules, or directories of them."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from ..access.files import user_files, yaml_files
from ..base import yaml_parser
from ..base.codec import encode
from ..base.objects import Json
from ..base.text import did_you_mean, first_line
from ..checks.catalogue import RULES
from ..declared import parser
from ..declared.definition import Definition
from ..model import variables

SUFFIXES = (".yml", ".yaml", ".json")
MAX_FILE_MEGABYTES = 1
MAX_FILES = MAX_RULES = 500
UNDECODED = "\N{REPLACEMENT CHARACTER}"


def load(value: Any) -> list[Json]:
    """The definitions, as plain JSON. Raises ValueError, worded to follow the variable's value."""
    if any(isinstance(entry, Mapping) for entry in (value if isinstance(value, list) else [value])):
        raise ValueError("takes the paths of files, and not the rules themselves. Save the rules in a YAML file")
    rules: dict[str, Definition] = {}
    for rule in (rule for file in _files(variables.words(value)) for rule in _rules_in(file)):
        if rule.id in RULES:
            raise _mistake(rule, "id", "is taken by a built-in rule. Start it with your site's name")
        if rule.id in rules:
            raise _mistake(rule, "id", f"is taken by another rule, in {rules[rule.id].file}")
        rules[rule.id] = rule
    if len(rules) > MAX_RULES:
        raise ValueError(f"names more than {MAX_RULES} rules")
    known = [*RULES, *rules]
    for rule in rules.values():
        for cause in (entry.partition(":")[0] for entry in rule.symptom_of):
            if cause not in known:
                raise _mistake(rule, "symptom_of", f"names the unknown rule {cause}{did_you_mean(cause, known)}")
    return [encode(rule, omit_defaults=True) for rule in rules.values()]


def _mistake(rule: Definition, key: str, problem: str) -> ValueError:
    return ValueError(f"names {rule.file}, in which the rule {rule.id} has a mistake: the key {key} {problem}")


def _files(names: list[str]) -> Iterator[str]:
    """Each once, however many of the names lead to it."""
    seen: set[str] = set()
    for name in map(os.path.expanduser, names):
        try:
            files = list(_files_under(Path(name), ())) if os.path.isdir(name) else [name]
        except OSError as error:
            raise ValueError(f"names {error.filename}, which {user_files.unreadable(error)}") from None
        if not files:
            raise ValueError(f"names {name}, which has no file that ends in .yml, .yaml or .json")
        if len(seen) + len(files) > MAX_FILES:
            raise ValueError(f"names more than {MAX_FILES} files")
        for file in files:
            if (real := os.path.realpath(file)) not in seen:
                seen.add(real)
                yield file


def _files_under(directory: Path, above: tuple[Path, ...]) -> Iterator[str]:
    """Editors, Git and a mounted ConfigMap keep their own files under names that start with a dot."""
    if (real := directory.resolve()) in above:
        return
    for path in sorted(path for path in directory.iterdir() if not path.name.startswith(".")):
        if path.is_dir():
            yield from _files_under(path, (*above, real))
        elif path.suffix.lower() in SUFFIXES:
            yield str(path)


def _rules_in(file: str) -> list[Definition]:
    text = user_files.read_text(file, MAX_FILE_MEGABYTES)
    with yaml_files.parsing(file):
        try:
            documents = [document for document in _documents(text) if document is not None] or [None]
            return [rule for document in documents for rule in parser.definitions(document, file)]
        except yaml_parser.LimitError:
            raise
        except ValueError as error:
            raise ValueError(f"names {file}, in which {error}") from None


def _documents(text: str) -> list[Any]:
    """Unlike most files of the user's, these may have aliases, as the built-in examples do."""
    if UNDECODED not in text:
        with suppress(ValueError, RecursionError):
            return [yaml_parser.typed_json(text)]
    roots = yaml_parser.compose_all(text, allows_aliases=True)
    waiting = [(root, "") for root in roots]
    while waiting:
        waiting += _checked_parts(*waiting.pop())
    return list(map(yaml_parser.value_of, roots))


def _line(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1


def _checked_parts(node: yaml.Node, rule: str) -> list[tuple[yaml.Node, str]]:
    """Each with the id of the rule that it is in. It refuses what YAML would change or drop in silence."""
    if isinstance(node, yaml.SequenceNode):
        return [(part, rule) for part in node.value]
    if isinstance(node, yaml.ScalarNode):
        if UNDECODED in node.value:
            raise ValueError(f"line {_line(node)} is not UTF-8. Save the file as UTF-8")
        return []
    pairs = [(key, value) for key, value in node.value if isinstance(key, yaml.ScalarNode)]
    ids = (value.value for key, value in pairs if key.value == "id" and isinstance(value, yaml.ScalarNode))
    rule = rule or next(ids, "")
    where = f"the rule {first_line(rule, 80)} has a mistake: " if rule else ""
    for key, value in pairs:
        if isinstance(value, yaml.MappingNode) and any(isinstance(k, yaml.MappingNode) for k, _ in value.value):
            advice = "Leave the braces out of a condition, and put a text in quotes"
            raise ValueError(f"{where}the key {key.value} starts with {{{{, on line {_line(key)}. {advice}")
    if isinstance(node, yaml.MappingNode) and (repeat := yaml_parser.repeated_key(node)):
        hint = '. Each rule starts with "- id:"' if repeat.value == "id" else ""
        raise ValueError(f"{where}the key {repeat.value} is there a second time, on line {_line(repeat)}{hint}")
    return [(part, rule) for pair in node.value for part in pair]
