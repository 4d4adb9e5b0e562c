"""The logic behind the thin action and filter plugins."""

import sys
from collections.abc import Sequence
from functools import cache
from importlib.machinery import SOURCE_SUFFIXES, FileFinder, ModuleSpec, SourceFileLoader


@cache
def _finder(directory: str) -> FileFinder:
    return FileFinder(directory, (SourceFileLoader, SOURCE_SUFFIXES))


class _WithBytecode:
    """Ansible's loader keeps no bytecode, and compiling this package anew takes longer than an empty playbook."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, _target: object = None) -> ModuleSpec | None:
        is_ours = name.startswith(f"{__name__}.")
        return _finder(path[0]).find_spec(name) if is_ours and path else None


sys.meta_path.insert(0, _WithBytecode)
