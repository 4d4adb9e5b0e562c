"""Editing YAML in place, so that its comments and its layout stay."""

import yaml

from ...model.details import Splice

Pair = tuple[yaml.Node, yaml.Node]


def parsed(text: str) -> yaml.Node | None:
    """Its first document, with duplicate keys still in it. Raises yaml.YAMLError."""
    return next(iter(yaml.compose_all(text, yaml.SafeLoader)), None)


def has_aliases(text: str) -> bool:
    """An edit in one place could then act in another."""
    return any(isinstance(token, yaml.AliasToken | yaml.AnchorToken) for token in yaml.scan(text, yaml.SafeLoader))


def replacing(node: yaml.Node, text: str) -> Splice:
    """For a scalar, which keeps its quotes."""
    quote = node.style if isinstance(node, yaml.ScalarNode) and node.style in ('"', "'") else ""
    return Splice(node.start_mark.index, node.end_mark.index, f"{quote}{text}{quote}")


def removing(text: str, mapping: yaml.MappingNode, position: int) -> Splice:
    pairs: list[Pair] = mapping.value
    key, value = pairs[position]
    start, end = key.start_mark.index, _end(text, value)
    if len(pairs) == 1:
        return Splice(start, end, "" if mapping.flow_style else "{}")
    line = text.rfind("\n", 0, start) + 1
    if not mapping.flow_style and not text[line:start].strip():
        return Splice(line, text.find("\n", end) + 1 or len(text))
    if position + 1 < len(pairs):
        return Splice(start, pairs[position + 1][0].start_mark.index)
    return Splice(_end(text, pairs[position - 1][1]), end)


def _end(text: str, node: yaml.Node) -> int:
    """The parser ends a block where the next token starts, which is after any comments."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return len(text[: node.end_mark.index].rstrip())
