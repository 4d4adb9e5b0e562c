"""Having the server confirm a grant."""

from __future__ import annotations

from ...base.objects import Json
from ...checks.permissions.permissions import Permission
from ...model.details import AccessReview
from ...read.access_reviews import denied_now
from ..handler import Handler

# Authorizers work from a cache, which takes a moment to see a new rule.
SETTLE_SECONDS = 20


class Reviewing(Handler[AccessReview], of=AccessReview):
    def make(self) -> Json:
        denied = [Permission(*fields) for fields in self.details.permissions]

        def refusal() -> str:
            denied[:] = denied_now(self.surroundings.api, {**self.details.as_json(), "permissions": list(denied)})
            return f"The server still refuses to {denied[0]}." if denied else ""

        self.wait(refusal, SETTLE_SECONDS)
        return {"denied": [str(permission) for permission in denied], "asked": self.details.permissions}
