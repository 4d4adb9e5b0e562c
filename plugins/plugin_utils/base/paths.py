"""The paths of the API's collections."""

import re
from typing import NamedTuple
from urllib.parse import quote

COLLECTION = re.compile(
    r"/(?:o?api|apis/(?P<group>[^/]+))/(?P<version>[^/]+)(?:/namespaces/(?P<namespace>[^/]+))?/(?P<plural>[^/]+)"
)


class Collection(NamedTuple):
    group: str
    version: str
    namespace: str
    plural: str

    @classmethod
    def at(cls, path: str) -> "Collection":
        if not (parts := COLLECTION.fullmatch(path)):
            raise ValueError(f"{path} is not the path of a collection")
        return cls(**parts.groupdict(""))

    @property
    def kind(self) -> str:
        """As `oc` takes it."""
        return f"{self.plural}.{self.group}" if self.group else self.plural


def within(namespace: str, collection: str) -> str:
    root, _, plural = collection.rpartition("/")
    if not namespace or "/namespaces/" in root:
        return collection
    return f"{root}/namespaces/{quote(namespace, safe='')}/{plural}"
