"""Who a binding is for."""

from __future__ import annotations

import re
from typing import NamedTuple

from ...base.objects import NAMESPACE_NAME, Json

ACCOUNT_PREFIX = "system:serviceaccount:"
ACCOUNT_NAME = re.compile(r"[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?")
NOBODY = ("", "system:anonymous", "system:unauthenticated")


class Subject(NamedTuple):
    kind: str
    name: str
    namespace: str = ""

    @classmethod
    def of(cls, entry: Json, default_namespace: str = "") -> Subject:
        """One form for each subject: a service account can be written as a user, and 3.x has System kinds."""
        kind, name = entry["kind"].removeprefix("System"), entry["name"]
        if kind == "User" and name.startswith(ACCOUNT_PREFIX) and name.count(":") == 3:
            return cls("ServiceAccount", name.split(":")[3], name.split(":")[2])
        return cls(kind, name, (entry.get("namespace") or default_namespace) if kind == "ServiceAccount" else "")

    @property
    def key(self) -> str:
        return f"{self.namespace}/{self.name}" if self.namespace else self.name

    @property
    def is_plausible(self) -> bool:
        if self.kind == "ServiceAccount":
            return bool(ACCOUNT_NAME.fullmatch(self.name) and NAMESPACE_NAME.fullmatch(self.namespace))
        return self.name.isprintable()

    @property
    def user(self) -> str:
        return {"ServiceAccount": f"{ACCOUNT_PREFIX}{self.namespace}:{self.name}", "User": self.name}.get(self.kind, "")

    @property
    def implied_groups(self) -> list[str]:
        if self.kind == "ServiceAccount":
            return ["system:serviceaccounts", f"system:serviceaccounts:{self.namespace}", "system:authenticated"]
        return [self.name, "system:authenticated"] if self.kind == "Group" else ["system:authenticated"]
