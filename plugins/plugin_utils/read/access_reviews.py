"""Asking the server whether a subject is allowed something. A review is sent as a create, and stores nothing."""

from functools import partial

from ..access.api import Api
from ..access.waits import retried
from ..base.objects import Json, dig
from ..checks.permissions.permissions import Permission
from ..checks.permissions.reviews import request


def denied_now(api: Api, details: Json) -> list[Permission]:
    """With no server to ask, what the roles do not give is taken to be denied."""

    def is_allowed(permission: Permission) -> bool:
        reply = retried(partial(api.create, *request(details, permission)))
        return dig(reply, *(() if details["legacy"] else ("status",)), "allowed") is True

    asked = (Permission(*fields) for fields in details["permissions"])
    return [permission for permission in asked if not (api.is_live and is_allowed(permission))]
