"""What rules need to know of the certificates in a PEM text. Keys in it are passed over."""

import re
import warnings
from dataclasses import dataclass
from datetime import timezone
from typing import TYPE_CHECKING

from ...base.objects import Json, dig
from ...base.text import first_line, timestamp
from ...model.reads import Resource

if TYPE_CHECKING:
    from cryptography.x509 import Certificate as Parsed

BLOCK = re.compile(r"-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----")
# With RSA (two of them), ECDSA and DSA.
SHA1_SIGNATURES = ("1.2.840.113549.1.1.5", "1.3.14.3.2.29", "1.2.840.10045.4.1", "1.2.840.10040.4.3")
BUNDLE_KEY = "ca-bundle.crt"


@dataclass(frozen=True)
class Certificate:
    subject: str
    expires: str
    is_weak: bool
    """An authority has signed it with SHA-1. A root's signature on itself is never checked."""


@dataclass(frozen=True)
class Bundle:
    certificates: tuple[Certificate, ...] = ()
    unparsed: int = 0
    """OpenShift's parser is more lenient than this one, so these need not be broken."""


def bundle_of(text: str) -> Bundle:
    if not (blocks := BLOCK.findall(text)):
        return Bundle()
    # Every task imports the rules, and this import would cost each of them 50 ms.
    from cryptography import x509

    certificates = []
    # The library warns of oddities in old certificates, and of the one name for the expiry that all its releases have.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for block in blocks:
            try:
                certificates.append(_certificate(x509.load_pem_x509_certificate(block.encode())))
            except (ValueError, x509.InvalidVersion):
                continue
    return Bundle(tuple(certificates), len(blocks) - len(certificates))


def _certificate(parsed: "Parsed") -> Certificate:
    return Certificate(
        first_line(parsed.subject.rfc4514_string(), 200),
        timestamp(parsed.not_valid_after.replace(tzinfo=timezone.utc)),
        parsed.signature_algorithm_oid.dotted_string in SHA1_SIGNATURES and parsed.issuer != parsed.subject,
    )


def _bundle(item: Json) -> Bundle:
    return bundle_of(dig(item, "data", BUNDLE_KEY, default=""))


def bundle_in(namespace: str, name: str) -> Resource[Bundle]:
    collection = f"/api/v1/namespaces/{namespace}/configmaps"
    return Resource(f"the ConfigMap {namespace}/{name}", (collection,), name, optional=True, keep=_bundle)
