"""What one forked run has compiled is kept for the next: Ansible's Jinja expressions, and regular expressions.

Compiling them is a tenth of a run.
"""

import marshal
import re
from pathlib import Path

import jinja2


class Compiled:
    """Made in the parent, before the first fork."""

    def __init__(self, directory):
        self._directory, self._code, self._new_code = Path(directory), {}, {}
        self._known_patterns = set()
        real = jinja2.Environment.compile

        def compile_once(environment, source, name=None, filename=None, **options):
            if name or options or not type(environment).__module__.startswith("ansible."):
                return real(environment, source, name, filename, **options)
            # The tree, unlike the text, shows how the environment's settings have read it.
            tree = environment._parse(source, None, None) if isinstance(source, str) else source
            if (key := repr(tree)) not in self._code:
                self._code[key] = self._new_code[key] = real(environment, tree)
            return self._code[key]

        jinja2.Environment.compile = compile_once

    def hand_back(self, name):
        """At the end of a run."""
        new = re._cache.keys() - self._known_patterns
        patterns = [(text, int(flags)) for kind, text, flags in new if kind is str]
        (draft := self._directory / f"{name}.draft").write_bytes(marshal.dumps((self._new_code, patterns)))
        draft.rename(draft.with_suffix(".compiled"))

    def take_over(self):
        """In the parent."""
        for path in self._directory.glob("*.compiled"):
            code, patterns = marshal.loads(path.read_bytes())
            path.unlink()
            self._code |= code
            for pattern in patterns:
                re.compile(*pattern)
        self._known_patterns = set(re._cache)
