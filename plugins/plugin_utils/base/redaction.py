"""Taking secrets out of messages and log lines.

A pod's own environment values are known, and are found exactly. Any other credential is found by its place in the
text, or by the prefix that its issuer gives it. How random a word looks says nothing: many names look random too.

Each repeat that can fail after it has begun is bounded, so the time is linear in the text's length.
"""

import re
import zlib
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

HIDDEN = "[hidden]"
PASSWORD = r"passw(?:or)?d|pass[_-]?phrase|passcode|(?<![a-z])pass|(?-i:Pass)|[_-]pw|pwd"
KEY_KINDS = "api|app|access|private|account|secret|client|auth|license|master|shared|signing|encryption|routing|service"
CREDENTIAL = rf"token|(?:{KEY_KINDS})[_ -]?key(?:[_-]?(?:data|base|id))?"
OTHERS = r"secret|credentials?|creds|(?<![a-z])(?:auth|sig|psk|jwt)|authorization|signature|session[_-]?id"
SECRET_NAME = rf"(?i:{PASSWORD}|{CREDENTIAL}|{OTHERS}|tls\.key|dockerconfigjson|dockercfg)"
QUOTE = r"""\\{0,8}["']"""
# A string within a JSON string ends at an escaped quote. Any other one goes on past that.
QUOTED = r"""\\{1,8}"[^"\n]*"?|"(?:[^"\\\n]|\\.)*"?|b?'[^'\n]*'?"""
# A password may hold any mark, so a separator ends it only before a space or the next key.
VALUE = rf"""(?!\[hidden\])(?:{QUOTED}|(?:[^\s,;&"]|[,;&](?![\w. -]{{1,40}}[=:]|[\s"]|$))+)"""
# After "token: " comes either the token or the rest of an error's sentence.
NO_WORD = r"(?![A-Za-z][a-z-]{0,23}[:.,;)]?(?:\s|$)|(?:x509|EOF|RPC|HTTP|\d{3}|v?\d\.\d{1,2}\.\d{1,3})\b|\w{2,5}://)"
# A password may be a plain word, so only these start a sentence after "password: ".
NO_ERROR = (
    r"(?![a-z0-9]{1,20}: |(?i:unauthorized|authentication|access|permission|invalid|incorrect|denied|error|failed|"
    r"unable|cannot|could|must|missing|required|open|no|not|the|secrets?|true|false)(?:[ ,.]|$))"
)
# What follows a bare "secret" is most often the name of a Secret.
NO_NAME = rf"(?!(?<![\w-])[Ss]ecret(?:{QUOTE})?[:=] ?(?:{QUOTE})?(?:[a-z]{{1,30}}|v\d)[/-][a-z0-9/.-]{{1,253}}(?!\w))"
AT_A_HOST = r"(?=@(?!sha\d{3}:|v\d)[\w\[(/])"
ARGUMENTS = r"(?: [^\s,;|&]{1,100}){0,8}?"

# The first group of each is kept, and the rest of the match is hidden.
IN_HEADERS = (
    rf"((?i:authorization)(?:{QUOTE})?[:=] ?\[?(?:{QUOTE})?"
    r"(?i:bearer|basic|token|negotiate|ntlm|api-?key|splunk|geniekey) )[\w.~+/=:-]+",
    rf"(\b(?:Bearer|Basic) ){NO_WORD}[\w.~+/=-]+",
    rf"""((?i:cookie)(?:{QUOTE})?[:=] ?\[?(?:{QUOTE})?)(?:[\w.-]{{1,100}}=|{NO_WORD}\w)[^\s"]*(?:(?<=;) [^\s"]+)*""",
)
IN_URLS = (
    # A password may hold a slash or an @. A host with a port has a path after it, which may hold an @ too.
    rf"""(://)(?![\w-]{{1,63}}\.[\w.-]{{1,200}}:\d{{1,5}}[/?])[^\s/:"\[]{{0,200}}:[^\s"]{{1,500}}{AT_A_HOST}""",
    # Go quotes a URL that it cannot parse, and a space in the password is such a fault.
    rf"""("\w{{2,10}}://)[^\s/:"\[]{{0,200}}:(?!\d{{1,5}}\b)[^"\n]{{1,200}}{AT_A_HOST}""",
    r"""(://)(?!git@)[^\s/"?#]{1,500}(?=@)""",
    r"(\bjdbc:oracle:\w{1,8}:\w{1,128}/)\S{1,200}(?=@)",
    r"""([?&](?i:key|code|pw|ticket)=)[^\s&"']+""",
    r"""(\bdata:)[\w/;=+-]{0,60},[^\s"']+""",
)
# Whoever has the address of a webhook may post to it.
IN_WEBHOOKS = (
    r"(hooks\.slack(?:-gov)?\.com/\w{1,20}/|discord(?:app)?\.com/api/webhooks/|office(?:365)?\.com/webhook\w{0,4}/"
    r"|api\.telegram\.org/bot|pagerduty\.com/integration/|nosnch\.in/|hc-ping\.com/|/webhooks/incoming/)[\w/:@%=+~-]+",
    r"(/(?:web)?hooks?/(?:v2/)?)(?:[A-Za-z0-9]{20,}[\w/-]*|[0-9a-f-]{36})",
    r"(/buildconfigs/[\w.-]{1,253}/webhooks/)[\w-]+",
)
AFTER_OPTIONS = (
    r"((?<![\w-])(?:-[a-zA-Z]{0,4}[uU]|--(?:proxy-)?user)[ =]?['\"]?"
    r"(?!system:|kube:|\d{1,10}:\d)[\w.@\\-]{1,100}:)(?!//)\S+",
    rf"(\b(?:(?:mysql\w{{0,8}}|mariadb){ARGUMENTS} -p|(?:login|sshpass|mongo\w{{0,8}}){ARGUMENTS} -p ?"
    rf"|redis-cli{ARGUMENTS} -a |ldap\w{{1,8}}{ARGUMENTS} -w |ipmitool{ARGUMENTS} -P ))(?:{QUOTED}|\S+)",
    rf"((?<![\w-])--[\w-]{{0,40}}{SECRET_NAME} )(?!-){VALUE}",
)
# The names that are left out are those of a request's address, and of the pod that the network plugin is called for.
IN_ENVIRONMENT = (rf"((?<![\w?&])(?!UR[IL]=|K8S_POD_)[A-Z][A-Z0-9_]{{2,80}}=){VALUE}",)
IN_DUMPS = (rf"""(\bValue: ?|{QUOTE}value{QUOTE}: ?|{SECRET_NAME}{QUOTE} value=)(?={QUOTE})(?:{QUOTED})""",)
AFTER_KEYS = (
    rf"(<[\w:.-]{{0,60}}{SECRET_NAME}(?: [^<>]{{0,200}})?>)(?:<!\[CDATA\[.{{0,500}}?\]\]>|[^<]{{1,4000}})(?=</)",
    rf"({SECRET_NAME}%3[Dd])(?:(?!%26)[\w%.~+-])+",
    rf"((?i:identified by|with password) )(?:{QUOTED})",
    # As a line of YAML, the value goes on to the line's end.
    rf"(?m)(^[ -]{{0,40}}[\w.-]{{0,60}}(?i:{PASSWORD}): +){NO_ERROR}\S.*",
    rf"({NO_NAME}{SECRET_NAME}(?:(?:{QUOTE})?\s?=>?\s?|{QUOTE}\s?:\s?\[?(?={QUOTE}|b')))(?!(?:true|false)\b){VALUE}",
    rf"((?i:{PASSWORD})(?:{QUOTE})?:[ \t]{{0,40}}){NO_ERROR}{VALUE}",
    rf"({NO_NAME}{SECRET_NAME}(?:{QUOTE})?:[ \t]{{0,40}}|(?<![/-])(?i:{PASSWORD}|{CREDENTIAL}) (?:is )?(?!-))"
    rf"(?![\s\[({{/]){NO_WORD}{VALUE}",
)
BEFORE_A_HOST = (
    r"((?<![\w.:/@\[-])(?!(?i:mailto|e-?mail|serviceaccount|group|system):)[\w.-]{1,64}:)"
    rf"""(?![/\[]|\d{{1,5}}/)[^\s"]{{1,200}}{AT_A_HOST}""",
)
PREFIXES = (
    r"sha256~|eyJ|LS0tLS1CRUdJTi|A[KS]IA(?=[A-Z0-9]{12})|AIza|gh[pousr]_|github_pat_|glpat-|xox.-|hvs\.|ya29\."
    r"|[sr]k_live_|dckr_pat_"
)
# Most messages have none of these places. Each group is tried only if its sign, which is quick to find, is there.
PLACES = [
    (re.compile(sign.lower()), places)
    for sign, places in (
        ("authorization|bearer|basic|cookie", IN_HEADERS),
        ("[@?&]|data:", IN_URLS),
        ("hook|telegram|pagerduty|nosnch|hc-ping", IN_WEBHOOKS),
        (r"-(?:-|(?<![\w-]-))", AFTER_OPTIONS),
        ("=", IN_ENVIRONMENT),
        ("value", IN_DUMPS),
        ("pass|pw|token|key|secret|cred|auth|sig|psk|jwt|session|dockerc|identified", AFTER_KEYS),
        ("@", BEFORE_A_HOST),
        (PREFIXES, [rf"()(?<![\w-])(?:{PREFIXES})[\w.+/=-]{{10,}}"]),
    )
]
PEM = re.compile(r"(?s)-----BEGIN [A-Z0-9 ]{1,40}-----.*?(?:-----END [A-Z0-9 ]{1,40}-----|$)")
# Shorter values are those of switches and ports, and turn up in any text.
SHORTEST_VALUE, SHORTEST_SECRET = 6, 3
MOST_LENGTHS = 128
"""Each length of value costs one pass over the text."""


class EnvValue(NamedTuple):
    """Enough to recognise a variable's value in a text, with no need to hold it."""

    name: str
    length: int
    checksum: int


@lru_cache(4096)
def _shortest(name: str) -> int:
    return SHORTEST_SECRET if re.search(SECRET_NAME, name) else SHORTEST_VALUE


def env_values(name: str, value: str) -> Iterator[EnvValue]:
    shortest = _shortest(name)
    lines = (line.strip().encode(errors="replace") for line in value.splitlines())
    return (EnvValue(name, len(line), zlib.crc32(line)) for line in lines if len(line) >= shortest)


@cache
def _compiled(place: str) -> re.Pattern[str]:
    return re.compile(place)


def without_secrets(text: str) -> str:
    lowered = text.lower()
    for place in (place for sign, places in PLACES if sign.search(lowered) for place in places):
        text = _compiled(place).sub(rf"\1{HIDDEN}", text)
    return text


def without_environment(text: str, values: Iterable[EnvValue]) -> str:
    names = {(value.length, value.checksum): value.name for value in values}
    data = text.encode(errors="replace")
    if len(lengths := {length for length, _ in names if length <= len(data)}) > MOST_LENGTHS:
        return "[hidden, because the pod has too many environment values to look for]"
    for length in sorted(lengths, reverse=True):
        for start in range(len(data) - length, -1, -1):
            if name := names.get((length, zlib.crc32(part := data[start : start + length]))):
                data = data.replace(part, f"[${name}]".encode(errors="replace"))
    return data.decode(errors="replace")
