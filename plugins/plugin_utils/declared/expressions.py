"""Jinja expressions and texts from a rule's file, run in the sandbox. An object is only ever their data.

Each has a time limit, because a regular expression can run away on a text that a tenant wrote.
"""

import re
import signal
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, NoReturn

from jinja2 import ChainableUndefined, StrictUndefined, Template, TemplateSyntaxError, Undefined, nodes
from jinja2.exceptions import SecurityError, UndefinedError
from jinja2.parser import Parser
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.visitor import NodeTransformer

from ..base.objects import Json, namespace_of
from ..base.text import did_you_mean
from . import times, vocabulary
from .compared_version import ComparedVersion, ExpressionError

VERSIONS = ("version", "target")
NAMES = ("item", "now", *VERSIONS)
# These name types, and never a value.
ABOUT_TYPES = re.compile(r"not supported between|unsupported operand|is not iterable|has no len|positional argument")


class _Absent(ChainableUndefined, StrictUndefined):
    """As in Ansible: a path through it can be tested or given a default, and any other use of it fails."""

    __slots__ = ()


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset({"*", "**"})

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        """These can fill the memory in one step, which no time limit would interrupt."""
        if operator == "*" and any(isinstance(side, str | list | tuple) for side in (left, right)):
            raise ExpressionError(
                "multiplies a text or a list. For a number that is stored as text, use the filter int"
            )
        if operator == "**" and isinstance(left, int) and isinstance(right, int) and left.bit_length() * right > 4096:
            raise ExpressionError("computes a number that is too large")
        return super().call_binop(context, operator, left, right)

    def getitem(self, obj: Any, argument: Any) -> Any:
        """Jinja would fall back on Python's attributes, and find `items` or `values` in every mapping."""
        try:
            return (obj.parts if isinstance(obj, ComparedVersion) and isinstance(argument, str) else obj)[argument]
        except (TypeError, LookupError):
            return self.undefined(hint=str(argument))


class _FieldsNotMethods(NodeTransformer):
    """`data.items` is the field of that name. Only `data.items()` is the method."""

    def visit_Getattr(self, node: nodes.Getattr) -> nodes.Node:
        return nodes.Getitem(self.visit(node.node), nodes.Const(node.attr), "load", lineno=node.lineno)

    def visit_Call(self, node: nodes.Call) -> nodes.Node:
        called = node.node
        self.generic_visit(node)
        if isinstance(called, nodes.Getattr) and isinstance(node.node, nodes.Getitem):
            node.node = nodes.Getattr(node.node.node, called.attr, "load", lineno=node.lineno)
        return node


def _of_defined(function: Callable[..., Any]) -> Callable[..., Any]:
    def call(value: Any, *arguments: Any, **named: Any) -> Any:
        if isinstance(value, Undefined):
            value._fail_with_undefined_error()
        return function(value, *arguments, **named)

    return call


def _listing(function: Callable[..., Any]) -> Callable[..., Any]:
    """Ansible does the same, so that `select` can be followed by `length`."""

    def call(*arguments: Any, **named: Any) -> Any:
        return list(result) if isinstance(result := function(*arguments, **named), Iterator) else result

    vars(call).update(getattr(function, "__dict__", {}))
    return call


@cache
def _sandbox() -> _Sandbox:
    sandbox = _Sandbox(undefined=_Absent, optimized=False)
    sandbox.globals.clear()
    own = {name: _listing(function) for name, function in sandbox.filters.items() if name not in ("attr", "random")}
    sandbox.filters = own | {name: _of_defined(function) for name, function in vocabulary.FILTERS.items()}
    sandbox.tests.update({name: _of_defined(function) for name, function in vocabulary.TESTS.items()})
    sandbox.tests["older_than"] = times.older_than
    return sandbox


def _expression(source: str) -> nodes.Template:
    if source.lstrip().startswith("{{"):
        raise ValueError("is an expression already. Leave out the {{ and }}")
    parser = Parser(_sandbox(), source, state="variable")
    expression = parser.parse_expression()
    if not parser.stream.eos:
        parser.fail(f"unexpected {parser.stream.current.value!r}")
    return nodes.Template([nodes.Assign(nodes.Name("result", "store"), expression, lineno=1)], lineno=1)


def _text(source: str) -> nodes.Template:
    tree = _sandbox().parse(source)
    if not all(isinstance(part, nodes.Output) for part in tree.body):
        raise ValueError("has a {% statement %}. Only {{ expressions }} can be used")
    return tree


@cache
def compiled(source: str, is_text: bool) -> Template:
    """Raises ValueError, worded to follow the key's name."""
    try:
        tree = _text(source) if is_text else _expression(source)
        _check(tree)
        return _sandbox().from_string(_FieldsNotMethods().visit(tree).set_environment(_sandbox()))
    except TemplateSyntaxError as error:
        raise ValueError(f"is not valid Jinja: {str(error.message).rstrip('.')}") from None
    except RecursionError:
        raise ValueError("is nested too deeply") from None


def _check(tree: nodes.Template) -> None:
    """Jinja would find these only when an object takes it there."""
    _check_times(tree)
    for name in (node.name for node in tree.find_all(nodes.Name) if node.ctx == "load" and node.name not in NAMES):
        raise ValueError(f"uses {name}, but it can see only item, version, target and now, and no variable or lookup")
    for kind, known in ((nodes.Filter, _sandbox().filters), (nodes.Test, _sandbox().tests)):
        for used in tree.find_all(kind):
            used.name = used.name.removeprefix("ansible.builtin.")
            if (name := used.name) not in known:
                raise ValueError(f"uses the unknown {kind.__name__.lower()} {name}{did_you_mean(name, known)}")
    for comparison in tree.find_all((nodes.Compare, nodes.Test)):
        sides = [side.expr if isinstance(side, nodes.Operand) else side for side in comparison.iter_child_nodes()]
        has_version = any(isinstance(side, nodes.Name) and side.name in VERSIONS for side in sides)
        if has_version and any(isinstance(side, nodes.Const) and isinstance(side.value, float) for side in sides):
            raise ValueError('compares a version with a number, where 4.20 would be 4.2. Put it in quotes: "4.20"')


def _check_times(tree: nodes.Template) -> None:
    """With what someone who knows Ansible would try first."""
    instead = "To ask for an age, write: item.metadata.creationTimestamp is older_than('1d')"
    for node in tree.find_all((nodes.Call, nodes.Add, nodes.Sub, nodes.Getattr)):
        operands = [node.node] if isinstance(node, nodes.Call) else node.iter_child_nodes()
        if any(isinstance(operand, nodes.Name) and operand.name == "now" for operand in operands):
            raise ValueError(f"calls now or computes with it, but now is a timestamp to compare or to show. {instead}")
    if wrong := [
        used.name for used in tree.find_all(nodes.Filter) if used.name.endswith(("to_datetime", "older_than"))
    ]:
        raise ValueError(f"uses the unknown filter {wrong[0]}. {instead}")
    for test in (test for test in tree.find_all(nodes.Test) if test.name == "older_than"):
        if len(test.args) != 1 or test.kwargs:
            raise ValueError(times.NO_DURATION)
        try:
            if isinstance(test.args[0], nodes.Const):
                times.seconds_in(test.args[0].value)
        except ExpressionError as error:
            raise ValueError(str(error)) from None


@contextmanager
def _explained(source: str, variables: Json) -> Iterator[None]:
    """An exception's own text can quote the object."""
    try:
        with _time_limit(source, namespace_of(variables.get("item", {}))):
            yield
    except ExpressionError:
        raise
    except UndefinedError as error:
        field = f"the field {error.message}" if str(error.message) in source else "a field"
        raise ExpressionError(f"uses {field}, which this object does not have") from None
    except SecurityError:
        raise ExpressionError("uses something that the sandbox does not allow") from None
    except Exception as error:
        detail = f": {error}" if isinstance(error, TypeError) and ABOUT_TYPES.search(str(error)) else ""
        raise ExpressionError(f"failed with {type(error).__name__}{detail}") from None


def holds(condition: str, variables: Json) -> bool:
    with _explained(condition, variables):
        result = vars(compiled(condition, False).make_module(variables))["result"]
        if isinstance(result, Undefined):
            result._fail_with_undefined_error()
    if not isinstance(result, bool):
        kind = "null" if result is None else f"a value of type {type(result).__name__}"
        raise ExpressionError(f"gives {kind}, and not true or false")
    return result


def rendered(text: str, variables: Json) -> str:
    with _explained(text, variables):
        return compiled(text, True).render(variables)


SECONDS = 5.0
"""Of the processor's time, for one object. Ansible uses the alarm clock itself."""
MAX_OVERRUNS = 3
SECONDS_AFTER_OVERRUNS = 0.1
_overruns: defaultdict[str, Counter[str]] = defaultdict(Counter)
"""By expression and namespace."""


@contextmanager
def _time_limit(source: str, namespace: str) -> Iterator[None]:
    """Thousands of objects must not each take that long, and one tenant's must not keep the others from being tried."""
    overruns = _overruns[source]
    seconds = SECONDS if overruns.total() < MAX_OVERRUNS else min(SECONDS, SECONDS_AFTER_OVERRUNS)

    def overrun(*_: object) -> NoReturn:
        overruns[namespace] += 1
        raise ExpressionError(f"took more than {seconds:g} seconds")

    if overruns[namespace] >= MAX_OVERRUNS:
        raise ExpressionError(f"was not tried, because it took too long on {MAX_OVERRUNS} other objects")
    previous = signal.signal(signal.SIGVTALRM, overrun)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
