"""Asking the server whether a subject is allowed something. A review is sent as a create, and stores nothing."""

import time
from functools import partial

from ..access.api import Api, retried
from ..analysis.rbac.permissions import Permission
from ..analysis.rbac.reviews import request
from ..base.objects import Json, dig

# Authorizers work from a cache, which takes a moment to see a new rule.
SETTLE_SECONDS = 20


def denied_now(api: Api, details: Json) -> list[Permission]:
    """With no server to ask, what the roles do not give is taken to be denied."""

    def is_allowed(permission: Permission) -> bool:
        reply = retried(partial(api.create, *request(details, permission)))
        return dig(reply, *(() if details["legacy"] else ("status",)), "allowed") is True

    asked = (Permission(*fields) for fields in details["permissions"])
    return [permission for permission in asked if not (api.is_live and is_allowed(permission))]


def denied(api: Api, details: Json) -> Json:
    """After a grant."""
    deadline, asked = time.monotonic() + SETTLE_SECONDS, details["permissions"]
    while (pending := denied_now(api, details)) and time.monotonic() < deadline:
        details = {**details, "permissions": pending}
        time.sleep(0.5)
    return {"denied": [str(permission) for permission in pending], "asked": asked}
