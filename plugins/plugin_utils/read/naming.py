"""A cluster's own name, for one that the inventory does not name."""

import re
from contextlib import suppress
from urllib.parse import urlsplit

from ..access.api import Api
from ..base.errors import ApiError
from ..base.objects import Json, dig
from ..cluster.kinds.common import CONFIG_API


def own_name(api: Api | None, server: str, context: str, cluster_id: str) -> str:
    """The one that it was installed under, where that can be found. `api` is None if it cannot be asked."""
    status: Json = {}
    with suppress(ApiError):
        status = dig(api.find(f"{CONFIG_API}/infrastructures/cluster") if api else None, "status", default={})
    # The installer shortens the name, and adds five characters of its own.
    installed = re.sub(r"-[a-z0-9]{5}$", "", str(status.get("infrastructureName") or ""))
    host = urlsplit(server).netloc
    names = (
        *(_in_api_address(str(status.get("apiServerURL") or "")), installed, _in_api_address(server)),
        # `oc login` names a context for its project and user, and the installer calls every one admin.
        context if re.fullmatch(r"[\w.-]+", context) and context not in ("admin", "default") else "",
        cluster_id[:8] if host.startswith("localhost") else host or cluster_id[:8],
    )
    return next((name[:100] for name in names if name and name != "localhost"), "unnamed")


def _in_api_address(url: str) -> str:
    return match[1] if (match := re.match(r"https://api(?:-int)?\.([\w-]+)\.", url)) else ""
