"""`User "U" cannot ...`, as Kubernetes from 1.6 and OpenShift 3 word it."""

import re
from collections.abc import Iterator

from .denial import RBAC_REASON, Denial, split_resource
from .escaping import value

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
