"""Denials as sentences: `User "U" cannot ...`, the API server's traces at -v5, and a kubelet's answers."""

import re
from collections.abc import Iterator

from .denial import RBAC_REASON, Denial, split_resource
from .escapes import value

TEXT = r'[^"\n]{0,1024}'
WORD = r"[\w*-]{1,64}"
JOINED = r"[\w*./-]{1,400}"
SENTENCE = re.compile(
    rf'User "(?P<user>{TEXT})" cannot (?:'
    rf'(?P<verb>{WORD}) (?:path "(?P<path>{TEXT})"|project "(?P<project>{TEXT})"|'
    rf'(?:resource "(?P<resource>{TEXT})" in API group "(?P<group>{TEXT})"|(?:all )?(?P<joined>{JOINED})) '
    rf'(?:at the cluster scope|in the cluster|in (?:the namespace|project) "(?P<namespace>{TEXT})"))|'
    rf'"(?P<quoted_verb>{WORD})" (?:on "(?P<url>{TEXT})"|'
    rf'"(?P<quoted>{JOINED})" with name "(?P<name>{TEXT})" in project "(?P<in_project>{TEXT})"))'
    # Some wrappers follow the message with itself, which is no reason.
    rf'(?P<foreign_reason>\.?: "?\[?(?!{RBAC_REASON}|(?:{JOINED} (?:"{TEXT}" )?is )?forbidden: )[A-Za-z])?'
)
LOOK_BACK = 700
NOT_RBAC = ("prevent this action; ", "denied the request: ")
BEFORE_A_REASON = (": ", '.: "', ': "', ".: ")
INFORMER_SIGNS = ("eflector", "nformer", "ailed to watch", "ailed to list *", ", Kind=")


def find(text: str) -> Iterator[tuple[int, Denial]]:
    parsed: dict[str, Denial] = {}
    seen = set()
    end, previous = 0, Denial("", "")
    for match in SENTENCE.finditer(text):
        start, sentence = match.start(), match[0]
        before = text[max(end, start - LOOK_BACK) : start].rpartition("\n")[2]
        end = match.end()
        if not (denial := parsed.get(sentence)):
            denial = parsed[sentence] = _denial(match)
        # 3.7 to 3.9 give the same denial again as its own reason, without the object's name.
        is_echo = before in BEFORE_A_REASON and previous[:4] == denial[:4]
        previous = denial
        lead, name = _lead_and_name(before, denial)
        if is_echo or match["foreign_reason"] or lead.endswith(NOT_RBAC):
            continue
        by_informer = denial.verb == "list" and _mentions_informer(lead)
        if (key := (sentence, name, by_informer)) not in seen:
            seen.add(key)
            if name or by_informer:
                denial = denial._replace(
                    name=value(name) or denial.name, origin="informer" if by_informer else "request"
                )
            yield start, denial


def _mentions_informer(lead: str) -> bool:
    return any(map(lead.__contains__, INFORMER_SIGNS))


def _denial(match: re.Match[str]) -> Denial:
    user, verb = value(match["user"]), match["verb"] or match["quoted_verb"]
    if path := match["path"] or match["url"]:
        return Denial(user, verb, path=value(path))
    if project := match["project"]:
        return Denial(user, verb, "", "projects", project, project)
    joined = match["joined"] or match["quoted"]
    group, resource = split_resource(joined) if joined else (match["group"], match["resource"])
    namespace = match["namespace"] or match["in_project"] or None
    return Denial(user, verb, group, resource, value(match["name"] or "") or None, namespace)


def _lead_and_name(before: str, denial: Denial) -> tuple[str, str]:
    """Splits `LEAD pods "NAME" is forbidden: `. The name counts only if it is of the resource that was denied."""
    if not before.endswith(" is forbidden: "):
        return before.removesuffix("forbidden: "), ""
    subject, name = before.removesuffix(" is forbidden: "), ""
    if subject.endswith('"'):
        subject, _, name = subject[:-1].rpartition(' "')
    lead, space, kind = subject.rpartition(" ")
    if name and f"{(denial.resource or '').partition('/')[0]}." not in f"{kind}.":
        name = ""
    return lead + space, name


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


def find_traced(text: str) -> Iterator[tuple[int, Denial]]:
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
