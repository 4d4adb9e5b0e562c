"""The artifacts that a job leaves for each cluster, and that AWX hands to later jobs as variables.

AWX merges the artifacts of a job's slices by their top-level names, so only a name of its own lets a cluster's survive.
"""

from __future__ import annotations

import base64
import hashlib
import re
import zlib
from collections.abc import Iterable
from typing import Any

from ..base.errors import MALFORMED
from ..base.objects import Json

FORMAT = 1
PLAN, RESULT = "remediation_plan_of_", "remediation_result_of_"
MAX_BYTES = 64_000_000


def name_for(kind: str, cluster: str) -> str:
    """A valid name for a variable, which no other cluster has."""
    plain = re.sub(r"[^a-z0-9]", "_", cluster.lower())
    return kind + (plain if plain == cluster else f"{plain}_{hashlib.sha256(ascii(cluster).encode()).hexdigest()[:8]}")


def among(names: Iterable[str], *kinds: str) -> list[str]:
    return sorted(name for name in names if name.startswith(kinds))


def pack(text: str, **labels: str) -> Json:
    """Encoded, because Ansible would find templates in a cluster's text, and AWX stores it with every later job."""
    return {"format": FORMAT, **labels, "content": base64.b64encode(zlib.compress(text.encode())).decode()}


def unpack(value: Any) -> str:
    """Raises ValueError, worded to follow the artifact's name."""
    try:
        version, stream = value["format"], zlib.decompressobj()
        text = stream.decompress(base64.b64decode(value["content"]), MAX_BYTES).decode() if version == FORMAT else ""
    except (*MALFORMED, zlib.error):
        raise ValueError("is damaged") from None
    if version != FORMAT:
        raise ValueError(f"has format {version!r}, and this release reads format {FORMAT}")
    if not stream.eof:
        raise ValueError(f"is cut short, or larger than {MAX_BYTES // 1_000_000} MB")
    return text
