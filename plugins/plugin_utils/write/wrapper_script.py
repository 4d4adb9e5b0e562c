"""The text of a driver's wrapper."""

import re
import shlex

from ..access.node.node_scripts import source
from ..base.objects import Json


def text(directory: str, name: str, how: Json) -> str:
    parts = {
        "PREFIX": shlex.quote(f".{name}"),
        "ABSOLUTE_PREFIX": shlex.quote(f"{directory}/.{name}"),
        "LAUNCH": how["command"],
    }
    body = re.sub(r"@([A-Z_]+)@", lambda match: parts[match[1]], source("wrapper").partition("\n")[2])
    return f"#!{how['shell']}\n{body}"
