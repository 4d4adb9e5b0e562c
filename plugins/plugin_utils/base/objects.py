"""Looking into API objects, where any field may be absent or null."""

import re
from datetime import datetime, timedelta
from typing import Any

Json = dict[str, Any]
# On OpenShift 3 the name of such an object is the bearer token itself.
NAMED_BY_TOKEN = ("oauthaccesstokens", "oauthauthorizetokens")
NAMESPACE_NAME = re.compile(r"[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?")


def dig(value: Any, *path: str, default: Any = None) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return default if value is None else value


def name_of(item: Json) -> str:
    return str(dig(item, "metadata", "name", default=""))


def namespace_of(item: Json) -> str:
    return str(dig(item, "metadata", "namespace", default=""))


def key_of(item: Json) -> str:
    """`namespace/name`, or `name` when cluster-scoped."""
    namespace = namespace_of(item)
    return f"{namespace}/{name_of(item)}" if namespace else name_of(item)


def text_map(mapping: Json | None) -> dict[str, str]:
    return {key: str(value or "") for key, value in (mapping or {}).items()}


def labels_of(item: Json) -> dict[str, str]:
    return text_map(dig(item, "metadata", "labels"))


def annotations_of(item: Json) -> dict[str, str]:
    return dict(dig(item, "metadata", "annotations", default={}))


def parse_time(timestamp: str) -> datetime:
    return datetime.strptime(timestamp, "%Y-%m-%dT%H:%M:%S%z")


def age(timestamp: str, now: str) -> timedelta:
    """Without a valid timestamp it may be of any age."""
    try:
        return parse_time(now) - parse_time(timestamp)
    except ValueError:
        return timedelta.max


def account_of(pod_spec: Json) -> str:
    return str(pod_spec.get("serviceAccountName") or pod_spec.get("serviceAccount") or "default")


def is_platform(namespace: str) -> bool:
    """No tenant can ask for a project of such a name."""
    return namespace.startswith(("openshift-", "kube-")) or namespace in ("openshift", "default")
