"""The K8S_AUTH_* environment variables, as AWX's credential and kubernetes.core set them."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...base.errors import InputError
from ...base.objects import Json
from ...model import variables as parse
from ..shell import Shell
from .client import Client

PREFIX = "K8S_AUTH_"
NAMES = ("HOST", "API_KEY", "SSL_CA_CERT", "VERIFY_SSL", "KUBECONFIG", "CONTEXT")
ENTRY = "ocp-upgrade-k8s-auth"


@dataclass(frozen=True)
class K8sAuth:
    host: str = ""
    api_key: str = field(default="", repr=False)
    ca_file: str = ""
    verify: bool = True
    kubeconfig: str = ""
    context: str = ""

    @classmethod
    def of(cls, environment: dict[str, str]) -> K8sAuth:
        given = parse.Variables(lambda name: environment.get(name, "").strip())
        host = given.get(
            f"{PREFIX}HOST", lambda value: parse.url(value if "://" in value else f"https://{value}"), None
        )
        if host and host.scheme == "http" and not parse.is_loopback(host.hostname or ""):
            raise InputError(f"{PREFIX}HOST starts with http://, which would send the token unencrypted. Use https://.")
        key, ca_file, kubeconfig, context = (
            given.get(PREFIX + name, parse.text, "", secret=True)
            for name in ("API_KEY", "SSL_CA_CERT", "KUBECONFIG", "CONTEXT")
        )
        verify = given.get(f"{PREFIX}VERIFY_SSL", parse.boolean, True)
        return cls(host.geturl().rstrip("/") if host else "", key, ca_file, verify, kubeconfig, context)

    @property
    def has_own_connection(self) -> bool:
        return bool(self.host or self.api_key or self.ca_file or not self.verify)

    def client(self, shell: Shell, program: str, base: Client | None, timeout: int, file: Path) -> Client:
        """On a private kubeconfig, so that the token is in no process's arguments. The rest comes from `base`."""
        if self.ca_file and not os.access(os.path.expanduser(self.ca_file), os.R_OK):
            raise InputError(f"{PREFIX}SSL_CA_CERT names {self.ca_file}, which cannot be read.")
        if not base and not (self.host and self.api_key):
            lacking = "API_KEY" if self.host else "HOST"
            raise InputError(f"{PREFIX}{lacking} is not set, and there is no kubeconfig to take it from.")
        cluster_name, user_name = base.entries() if base else (ENTRY, ENTRY)
        cluster: Json = {"server": self.host or (base.access.server if base else "")}
        if not self.verify:
            cluster["insecure-skip-tls-verify"] = True
        elif self.ca_file:
            cluster["certificate-authority"] = str(Path(self.ca_file).expanduser().absolute())
        context = {"cluster": ENTRY if len(cluster) > 1 else cluster_name, "user": ENTRY if self.api_key else user_name}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": ENTRY, "cluster": cluster}],
            "users": [{"name": ENTRY, "user": {"token": self.api_key}}],
            "contexts": [{"name": ENTRY, "context": context}],
            "current-context": ENTRY,
        }
        file.touch(0o600)
        file.write_text(json.dumps(config))
        own = Client.locate(
            shell, program, ":".join([str(file), *([base.access.kubeconfig] if base else [])]), "", timeout
        )
        own.access = replace(own.access, origin="K8S_AUTH")
        own.pin_server()
        return own
