"""Certificates to be read, and never verified."""

import ssl
from datetime import datetime, timedelta, timezone
from functools import cache

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa

SHA256_WITH_RSA, SHA1_WITH_RSA = bytes.fromhex("2a864886f70d01010b"), bytes.fromhex("2a864886f70d010105")


@cache
def _key():
    return rsa.generate_private_key(65537, 1024)


def pem(subject="*.apps.example.com", issuer="Example CA", days=365, sha1=False):
    """The library no longer signs with SHA-1, so only the algorithm's name is changed."""
    end = datetime.now(timezone.utc) + timedelta(days=days)
    names = (x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)]) for name in (issuer, subject))
    builder = x509.CertificateBuilder(*names, _key().public_key(), 1, end - timedelta(days=900), end)
    der = builder.sign(_key(), hashes.SHA256()).public_bytes(serialization.Encoding.DER)
    return ssl.DER_cert_to_PEM_cert(der.replace(SHA256_WITH_RSA, SHA1_WITH_RSA) if sha1 else der)
