"""A driver's name, the record of its wrapping, and how a wrapper runs the original as if it had not been renamed."""

import json
import posixpath
import re
import shlex
from typing import Any

from ...model.variables import Variable, words

RECORD_FORMAT = 1

DRIVER_NAME = re.compile(r"[\w-][\w.-]*(/[\w.-]+)*")


def record_text(original: str, wrapper: str, since: str) -> str:
    return json.dumps({"format": RECORD_FORMAT, "original": original, "wrapper": wrapper, "since": since}) + "\n"


def parse_record(text: str) -> dict[str, str]:
    """Raises ValueError with what is wrong."""
    try:
        record = json.loads(text)
        found = record["format"]
        if found == RECORD_FORMAT:
            return {key: str(record[key]) for key in ("original", "wrapper", "since")}
    except (ValueError, TypeError, KeyError):
        raise ValueError("is damaged") from None
    raise ValueError(f"has format {found!r}, and this release reads format {RECORD_FORMAT}")


def driver_names(value: Any) -> list[str]:
    names = [word.replace("~", "/") for word in words(value)]
    if wrong := [name for name in names if not DRIVER_NAME.fullmatch(name)]:
        raise ValueError(f"holds {wrong[0]!r}, which is not a driver's name, such as example.com/nfs")
    return names


DECLARED_DRIVERS: Variable[list[str]] = Variable(
    "flexvolume_drivers",
    driver_names,
    [],
    "The drivers that need the fix, as `vendor/driver`, besides those that mounts or events show",
    "nodes",
    type="list",
    spec={"elements": "str"},
)


MARK = "Installed by ocp_upgrade.remediation"
ELF = "\x7fELF"
SHELLS = re.compile(r"(ba|da|a|k)?sh")
PYTHONS = re.compile(r"(platform-)?python[\d.]*")
ORIGINAL = '"$_relabel_prefix.orig"'

USES_NAME = re.compile(r"basename|\$\{0##|\$PROGRAM_NAME|\$Script\b|\)\.(name|stem)\b")
USES_DIRECTORY = re.compile(r"dirname|\$\{0%|FindBin|__dir__|\.parent\b")
RESOLVES_LINKS = re.compile(r"readlink|realpath|abs_path|\.resolve\(")
# A script that checks whether it is being sourced, or hands its own path to an interpreter, must really be run.
MUST_BE_RUN = re.compile(
    r"BASH_SOURCE.{0,20}(=|-ef).{0,9}\$\{?0|\$\{?0.{0,9}(=|-ef).{0,9}BASH_SOURCE|\(\s*return\b|sys\.executable|\0"
)
PYTHON_LOADER = (
    "import os, sys; _original = sys.argv[2]; sys.argv[:3] = sys.argv[1:2]; __file__ = sys.argv[0]; "
    "sys.path[:] = [os.path.dirname(os.path.realpath(_original))] + [_path for _path in sys.path if _path]; "
    'exec(compile(open(_original, "rb").read(), _original, "exec"))'
)


def launch(name: str, content: str, link_target: str, bash: str) -> dict[str, str]:
    """{"command", "shell", "link_target"}, or {"problem"} where no way keeps all that the driver relies on."""
    plain = {"shell": "/bin/sh", "link_target": ""}
    if content.startswith(ELF):
        if not bash:
            return {"problem": "keeping a compiled driver's name needs bash, which the node lacks"}
        return {**plain, "shell": bash, "command": f'exec -a "$0" {ORIGINAL} "$@"'}

    interpreter, program = _interpreter(content)
    # Once the wrapper has taken the symlink's place, resolving $0 no longer leads to the shared target.
    follows_link = bool(link_target and RESOLVES_LINKS.search(content))
    if not follows_link and not MUST_BE_RUN.search(content):
        loader = '_relabel_original=$1; shift; . "$_relabel_original"' if SHELLS.fullmatch(program) else ""
        if loader := PYTHON_LOADER if PYTHONS.fullmatch(program) else loader:
            return {**plain, "command": f'exec {shlex.join([*interpreter, "-c", loader])} "$0" {ORIGINAL} "$@"'}
    if not USES_NAME.search(content):
        return {**plain, "command": f'exec {ORIGINAL} "$@"'}
    if RESOLVES_LINKS.search(content) or not USES_DIRECTORY.search(content):
        # A symlink of the same name, one directory down, keeps the name and what it resolves to.
        target = posixpath.join("..", link_target or f".{name}.orig")
        return {**plain, "link_target": target, "command": f'exec "$_relabel_prefix.link"/{shlex.quote(name)} "$@"'}
    return {"problem": "the driver relies on both its own name and its directory, and no wrapper can preserve both"}


def _interpreter(content: str) -> tuple[list[str], str]:
    # The kernel passes all that follows the interpreter as one argument.
    argv = [word for word in content.partition("\n")[0][2:].strip().split(maxsplit=1) if word not in ("-", "--")]
    words = " ".join(argv).split()
    programs = [posixpath.basename(word) for word in words if not word.startswith("-") and "=" not in word]
    return argv, next((program for program in programs if program != "env"), "")
