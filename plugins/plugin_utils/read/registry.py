"""Asking an image registry through `oc`, which has the user's own logins."""

import json
import os
import re

from ..access.api import Api
from ..base.errors import MALFORMED, ApiError
from ..base.objects import dig
from ..base.text import first_line
from ..model.reads import Images, Pulled

# oc also takes flags, and names such as file:// and s3://.
REFERENCE = re.compile(r"\w[\w.-]*(:\d+)?(/[\w.-]+)+(:[\w.-]+|@sha256:[0-9a-f]{64})", re.ASCII)
AT_ONCE = 25
ABSENT = re.compile(r"not found: (manifest|name) unknown|\b(manifest|name) unknown\b|\" not found\b")


def answers(api: Api, read: Images) -> list[Pulled]:
    login = [f"--registry-config={os.path.expanduser(read.pull_secret)}"] if read.pull_secret else []
    found = [Pulled(name, "it is not the name of an image") for name in read.names if not REFERENCE.fullmatch(name)]
    waiting = list(filter(REFERENCE.fullmatch, read.names))
    if read.are_releases:
        return [*found, *(_release(api, name, login) for name in waiting)]
    while asked := waiting[:AT_ONCE]:
        failure = _failure(api, "image", "info", f"--filter-by-os={read.platform}", *login, *asked)
        # oc stops at the first image that it cannot read, and names it.
        stop = next((index for index, name in enumerate(asked) if name in failure), 0) if failure else len(asked)
        found += map(Pulled, asked[:stop])
        if failure and not ABSENT.search(failure):
            return [*found, *(Pulled(name, _brief(failure)) for name in waiting[stop:])]
        found += [Pulled(asked[stop], _brief(failure), is_absent=True)] if failure else []
        waiting = waiting[stop + bool(failure) :]
    return found


def _failure(api: Api, *arguments: str) -> str:
    try:
        api.ask_registry(arguments)
    except ApiError as error:
        return str(error)
    return ""


def _brief(failure: str) -> str:
    return first_line(re.sub(r'^unable to read image \S+: (Get "\S+": )?', "", failure))


def _release(api: Api, name: str, login: list[str]) -> Pulled:
    try:
        info = json.loads(api.ask_registry(("adm", "release", "info", "--output=json", *login, name)))
        components = {str(tag["name"]): str(tag["from"]["name"]) for tag in dig(info, "references", "spec", "tags")}
        return Pulled(name, digest=str(info.get("listDigest") or info["digest"]), components=components)
    except ApiError as error:
        return Pulled(name, _brief(str(error)), is_absent=bool(ABSENT.search(str(error))))
    except MALFORMED:
        return Pulled(name, "oc does not describe it as a release with components")
