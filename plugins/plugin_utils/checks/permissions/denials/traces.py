"""Denials as the API server traces them at -v5, and as a kubelet answers them."""

import re
from collections.abc import Iterator

from .denial import Denial, split_resource
from .escaping import value
from .sentences import JOINED, TEXT, WORD

TRACE = re.compile(
    rf'RBAC(?: DENY:|: no rules authorize) user "(?P<user>{TEXT})" (?:with )?groups \[[^\[\]\n]*\] (?:cannot|to) '
    rf'"(?P<verb>{WORD})" (?:nonResourceURL "(?P<path>{TEXT})"|resource "(?P<joined>{JOINED})" '
    rf'(?:named "(?P<name>{TEXT})" )?(?:cluster-wide|in namespace "(?P<namespace>{TEXT})"))'
)
# Of several subresources any one will do, and the narrowest comes first.
KUBELET = re.compile(
    rf"Forbidden \(user=(?P<user>[^()\n]{{0,1024}}), verb=(?P<verb>{WORD}), resource=(?P<resource>{WORD}), "
    r"subresource(?:\(s\))?=\[?(?P<subresource>[\w-]{0,64})[ \])]"
)


def find(text: str) -> Iterator[tuple[int, Denial]]:
    seen = set()
    for pattern, parse in ((TRACE, _traced), (KUBELET, _from_kubelet)):
        for match in pattern.finditer(text):
            if match[0] not in seen:
                seen.add(match[0])
                yield match.start(), parse(match)


def _traced(match: re.Match[str]) -> Denial:
    user, verb = value(match["user"]), match["verb"]
    if not match["joined"]:
        return Denial(user, verb, path=value(match["path"]))
    return Denial(user, verb, *split_resource(match["joined"]), value(match["name"] or "") or None, match["namespace"])


def _from_kubelet(match: re.Match[str]) -> Denial:
    resource = "/".join(filter(None, match.group("resource", "subresource")))
    return Denial(value(match["user"]), match["verb"], "", resource)
