"""What a variable is, and reading one in the spellings that YAML, INI files and `-e` give it."""

import ast
import json
import re
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, Generic, Literal, TypeVar
from urllib.parse import SplitResult, urlsplit

from ..base.errors import InputError
from ..base.objects import Json
from ..base.text import first_line
from ..base.versions import Version

T = TypeVar("T")
LOGIN_IN_URL = re.compile(r"://[^/]*@")
Section = Literal["cluster", "rules", "files", "reports", "update", "single_rules", "installer", "old_rules", "nodes"]
EVERY_ROLE = ("*",)


@dataclass(frozen=True, eq=False)
class Variable(Generic[T]):
    """All that is known of one. Its check, its place in argument specs and its row in the docs come from this."""

    name: str
    parse: Callable[..., T]
    """Raises ValueError with what is wrong, worded to follow the value."""
    default: T
    meaning: str
    """In Markdown, with links as its page in `docs/` needs them."""
    section: Section | None = "single_rules"
    """The table in the docs that has it."""
    _: KW_ONLY
    if_unset: str = ""
    """The default in words, where its value does not tell."""
    roles: tuple[str, ...] = ()
    """Whose argument specs list it. A rule's own role lists the rule's `options` without being named here."""
    type: Literal["raw", "str", "int", "bool", "list"] = "raw"
    """What Ansible demands before such a role starts. Only `raw` is sure to let by all that `parse` takes."""
    spec: Json | None = None
    """Further keys of its argument spec, such as `elements`."""
    files: Literal["logs", "csvs", "graph data", "update graph", "catalogs"] | None = None
    """For a rule's variable that names files: what they hold. `inputs/` opens them once the value is parsed."""
    is_lazy: bool = False
    """Only the step that needs it checks it, as when that opens a file."""
    is_secret: bool = False
    """No message shows its value."""

    def __str__(self) -> str:
        return self.name


def by_name(*variables: Variable[Any]) -> dict[str, Variable[Any]]:
    return {variable.name: variable for variable in variables}


class Variables:
    """What the user has set."""

    def __init__(self, lookup: Callable[[str], Any], is_secret: Callable[[str], bool] = lambda _: False) -> None:
        self._lookup, self.is_secret = lookup, is_secret

    def value(self, variable: Variable[T], **context: Any) -> T:
        """The context goes to the variable's parser."""
        return self.get(variable.name, partial(variable.parse, **context), variable.default, variable.is_secret)

    def get(self, name: str, parse: Callable[[Any], T], default: T, secret: bool = False) -> T:
        """For a name that is not ours, or for another question than its value, such as whether it is set."""
        value = self._lookup(name)
        if value is None or value == "":
            return default
        try:
            return parse(value)
        except ValueError as error:
            shown = (
                "" if secret or self.is_secret(name) else f": {first_line(LOGIN_IN_URL.sub('://', repr(value)), 80)}"
            )
            raise InputError(f"{name}{shown} {error}.") from None


def text(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int) or "\0" in str(value):
        raise ValueError("is not text")
    return str(value).strip()


def _word(value: Any) -> str:
    return str(value).strip().strip("\"'").lower()


def is_true(value: Any) -> bool:
    """As the installer reads its own variables: anything else is false."""
    return _word(value) in ("true", "yes", "on", "1")


def boolean(value: Any) -> bool:
    if not is_true(value) and _word(value) not in ("false", "no", "off", "0"):
        raise ValueError("is neither true nor false")
    return is_true(value)


def seconds(value: Any) -> int:
    if not re.fullmatch(r"[0-9]{1,5}", str(value).strip()) or not 1 <= int(value) <= 86400:
        raise ValueError("is not a whole number of seconds from 1 to 86400")
    return int(value)


def number(value: Any) -> int:
    if not re.fullmatch(r"[0-9]{1,6}", str(value).strip()):
        raise ValueError("is not a whole number from 0 to 999999")
    return int(value)


def literal(value: Any) -> Any:
    """`-e name=[...]` and INI `:vars` sections hand a list or a mapping over as text. Other values stay as they are."""
    for parse in (json.loads, ast.literal_eval) if isinstance(value, str) else ():
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # They are about Python's source, which this is not.
            return parse(value.strip())
    return value


def sequence(value: Any) -> list[Any]:
    if isinstance(value := literal(value), str) or not isinstance(value, Sequence):
        raise ValueError("is not a list")
    return list(value)


def words(value: Any) -> list[str]:
    """A list of text, or text with commas or one entry on each line."""
    if isinstance(value, str):
        stripped = value.strip()
        inner = stripped[1:-1] if stripped.startswith("[") and stripped.endswith("]") else stripped
        # In a block, YAML takes a dash or a comment for text.
        lines = [re.sub(r"^\s*- +|(^|\s)#.*", "", line) for line in inner.split("\n")] if "\n" in value else [inner]
        value = [word.strip().strip("\"'") for line in lines for word in line.split(",")]
    try:
        return [word for word in map(text, sequence(value)) if word]
    except ValueError:
        raise ValueError("is neither a list of text nor comma-separated text") from None


def paths(value: Any) -> list[str]:
    """As `words`. A URL may have a comma in it."""
    return value.split() if isinstance(value, str) and re.match(r"\s*\w+://", value) else words(value)


def url(value: Any) -> SplitResult:
    parts = urlsplit(given := text(value))
    if parts.scheme not in ("http", "https") or not re.fullmatch(r"[!-~]+", given) or not parts.hostname:
        raise ValueError("is not a URL that starts with https:// or http://")
    if "@" in parts.netloc:
        raise ValueError("has a user name or a password in it. Take that out")
    if not re.fullmatch(r"(\[.*\]|[^:]+)(:\d{1,5})?", parts.netloc) or parts.port == 0:
        raise ValueError("has a port that is not a number from 1 to 65535")
    return parts._replace(fragment="")


def is_loopback(host: str) -> bool:
    return bool(re.fullmatch(r"localhost|127(\.\d{1,3}){3}|::1", host))


def version(value: Any) -> Version:
    if isinstance(value, float) and value in (3.1, 4.1, 4.2):
        # Quotes do not always help: on a host's line in an INI file, Ansible takes them off first.
        spelling = f"Write v{value}0 or v{value}, or in YAML put it in quotes"
        raise ValueError(f"was typed as a number, so it may be {value} or {value}0. {spelling}")
    return Version.parse(str(value))
