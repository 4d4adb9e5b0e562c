"""Between typed values and plain JSON, by their type hints.

A dataclass is an object, and a tuple, named or not, is a list. In a union of dataclasses each carries its class's name.
A class with `to_json` and `from_json` has a form of its own.
"""

from collections.abc import Callable
from dataclasses import MISSING, fields, is_dataclass
from functools import cache, partial
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints, is_typeddict, overload

T = TypeVar("T")
Converter = Callable[[Any], Any]
Mode = Literal["decode", "check", "encode", "omit defaults"]
DECODING = ("decode", "check")
# It is a keyword, so no field has this name.
TAG = "class"


def encode(value: Any, hint: Any = Any, omit_defaults: bool = False) -> Any:
    """The hint is needed only where the value is, or directly holds, one of a union of dataclasses."""
    return _converter(hint, "omit defaults" if omit_defaults else "encode")(value)


@overload
def decode(hint: type[T], data: Any) -> T: ...
@overload
def decode(hint: Any, data: Any) -> Any: ...


def decode(hint: Any, data: Any) -> Any:
    """Raises one of `errors.MALFORMED` for a missing or unknown field. Text and numbers are taken as they come."""
    return _converter(hint, "decode")(data)


def decode_stored(hint: type[T], data: Any) -> T:
    """For what a user may have edited, or a later release added to: values are checked, and unknown fields left out."""
    return cast(T, _converter(cast(Any, hint), "check")(data))


def _unchanged(value: Any) -> Any:
    return value


@cache
def _converter(hint: Any, mode: Mode) -> Converter:
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    if origin in (Union, UnionType):
        return _union([member for member in arguments if member is not NoneType], mode)
    if hasattr(origin, "from_json"):
        return cast(Converter, origin.from_json if mode in DECODING else origin.to_json)
    if is_dataclass(origin):
        return partial(_from_object, origin, mode) if mode in DECODING else partial(_to_object, origin, mode)
    if mode == "check" and (check := _checker(origin, arguments)):
        return check
    if origin is dict:
        convert = _converter(arguments[1] if arguments else Any, mode)
        return dict if convert is _unchanged else lambda value: {key: convert(item) for key, item in value.items()}
    if isinstance(origin, type) and issubclass(origin, list | tuple):
        return _sequence(origin, arguments, mode)
    return partial(_by_value, mode) if hint is Any and mode not in DECODING else _unchanged


def _checker(origin: Any, arguments: tuple[Any, ...]) -> Converter | None:
    if origin in (str, int, float, bool):
        return partial(_one_of_kind, (int, float) if origin is float else origin)
    if origin is Literal:
        return lambda value: arguments[arguments.index(value)]
    if is_typeddict(origin):
        each = {name: _converter(hint, "check") for name, hint in get_type_hints(origin).items()}
        required = origin.__required_keys__
        return lambda value: {
            name: convert(value[name]) for name, convert in each.items() if name in required or name in value
        }
    return None


def _one_of_kind(kind: Any, value: Any) -> Any:
    if not isinstance(value, kind):
        raise TypeError
    return value


def _by_value(mode: Mode, value: Any) -> Any:
    kind: type = dict if isinstance(value, dict) else list if isinstance(value, list) else type(value)
    return _converter(kind, mode)(value)


def _union(members: list[Any], mode: Mode) -> Converter:
    if len(members) == 1:
        convert = _converter(members[0], mode)
        return convert if convert is _unchanged else lambda value: None if value is None else convert(value)
    if not (
        classes := {member.__name__: member for member in members if isinstance(member, type) and is_dataclass(member)}
    ):
        return _converter(Any, mode)

    def tagged(value: Any) -> Any:
        if value is None:
            return None
        if mode in DECODING:
            return _from_object(classes[value[TAG]], mode, {key: item for key, item in value.items() if key != TAG})
        return {TAG: (name := type(value).__name__), **_to_object(classes[name], mode, value)}

    return tagged


def _sequence(origin: Any, arguments: tuple[Any, ...], mode: Mode) -> Converter:
    is_named = hasattr(origin, "_fields")
    make: Converter = list if mode not in DECODING else origin._make if is_named else origin
    if is_named or (origin is tuple and arguments and arguments[-1] is not Ellipsis):
        each = [_converter(hint, mode) for hint in (get_type_hints(origin).values() if is_named else arguments)]
        if all(convert is _unchanged for convert in each):
            return make
        return lambda value: make([convert(item) for convert, item in zip(each, value, strict=True)])
    convert = _converter(arguments[0] if arguments else Any, mode)
    if mode == "check":
        return lambda value: make(map(convert, _one_of_kind(list, value)))
    return make if convert is _unchanged else lambda value: make(map(convert, value))


@cache
def _fields(cls: Any, mode: Mode) -> dict[str, tuple[Converter, Any]]:
    """By name, the converter and the value that is left out. Not worked out until used: a class may refer to itself."""
    hints, found = get_type_hints(cls), {}
    for field in fields(cls):
        default = field.default if field.default_factory is MISSING else field.default_factory()
        found[field.name] = _converter(hints[field.name], mode), default if mode == "omit defaults" else MISSING
    return found


def _to_object(cls: Any, mode: Mode, value: Any) -> Any:
    return {
        name: convert(item)
        for name, (convert, omitted) in _fields(cls, mode).items()
        if (item := getattr(value, name)) != omitted
    }


def _from_object(cls: Any, mode: Mode, data: Any) -> Any:
    known = _fields(cls, mode)
    return cls(**{name: known[name][0](item) for name, item in data.items() if mode == "decode" or name in known})
