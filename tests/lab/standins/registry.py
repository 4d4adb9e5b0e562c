"""A real registry, crane's, behind TLS and a password. The release in it is a made-up one of the real form."""

import base64
import contextlib
import gzip
import hashlib
import http.client
import io
import json
import tarfile

from .. import binaries
from ..processes import Process, reserved_port
from .https import HttpsServer

COMPONENTS = "quay.io/openshift-release-dev/ocp-v4.0-art-dev"
RELEASE_PATH, COMPONENT_PATH = "ocp/release-images", "ocp/release"
DOCKER = "application/vnd.docker"
PASSWORD = "pull-secret-of-the-lab"
LOGIN = base64.b64encode(f"mirror:{PASSWORD}".encode()).decode()


def _digest(content):
    return f"sha256:{hashlib.sha256(content).hexdigest()}"


def _archive(files):
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return stream.getvalue()


class Registry:
    def __init__(self, plane):
        directory, self._port = plane.directory / "registry", reserved_port()
        directory.mkdir()
        serve = [binaries.program("registry", "crane"), "registry", "serve", f"--address=127.0.0.1:{self._port}"]
        plane.own(Process(serve, directory / "log")).wait_for(self._is_up, "the registry")
        self.methods = set()
        self.host = f"127.0.0.1:{plane.own(HttpsServer(plane, self._guard)).port}"
        self.pull_secret = directory / "pull-secret.json"
        self.pull_secret.write_text(json.dumps({"auths": {self.host: {"auth": LOGIN}}}))

    def _is_up(self):
        with contextlib.suppress(OSError):
            return self._exchange("GET", "/v2/")[0] == 200
        return False

    def _guard(self, method, path, headers, _body):
        self.methods.add(method)
        if headers.get("Authorization") != f"Basic {LOGIN}":
            refusal = json.dumps({"errors": [{"code": "UNAUTHORIZED", "message": "authentication required"}]})
            return 401, "application/json", refusal.encode(), {"WWW-Authenticate": 'Basic realm="lab"'}
        return self._exchange(method, path)

    def _exchange(self, method, path, body=None, kind="application/octet-stream"):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self._port, timeout=30)) as connection:
            connection.request(method, path, body, {"Content-Type": kind})
            reply = connection.getresponse()
            digest = {name: value for name, value in reply.getheaders() if name == "Docker-Content-Digest"}
            return reply.status, reply.getheader("Content-Type", "text/plain"), reply.read(), digest

    def _blob(self, repository, kind, content):
        digest = _digest(content)
        assert self._exchange("POST", f"/v2/{repository}/blobs/uploads/?digest={digest}", content)[0] == 201
        return {"mediaType": kind, "size": len(content), "digest": digest}

    def _manifest(self, repository, tag, kind, **fields):
        content = json.dumps({"schemaVersion": 2, "mediaType": kind, **fields}).encode()
        assert self._exchange("PUT", f"/v2/{repository}/manifests/{tag or _digest(content)}", content, kind)[0] == 201
        return {"mediaType": kind, "size": len(content), "digest": _digest(content)}

    def _image(self, repository, files, tag="", labels=None):
        layer = _archive(files)
        config = {"architecture": "amd64", "os": "linux", "config": {"Labels": labels or {}}}
        config["rootfs"] = {"type": "layers", "diff_ids": [_digest(layer)]}
        return self._manifest(
            repository,
            tag,
            f"{DOCKER}.distribution.manifest.v2+json",
            config=self._blob(repository, f"{DOCKER}.container.image.v1+json", json.dumps(config).encode()),
            layers=[self._blob(repository, f"{DOCKER}.image.rootfs.diff.tar.gzip", gzip.compress(layer, mtime=0))],
        )

    def component(self, name, repository=COMPONENT_PATH):
        """Returns its digest. One named for several architectures is a list of manifests."""
        image = self._image(repository, {"name": name.encode()})
        if name.startswith("multi"):
            members = [{**image, "platform": {"os": "linux", "architecture": own}} for own in ("amd64", "arm64")]
            image = self._manifest(repository, "", f"{DOCKER}.distribution.manifest.list.v2+json", manifests=members)
        return image["digest"]

    def release(self, version, components):
        """Returns its digest. The components are digests by name."""
        tags = [
            {"name": name, "from": {"kind": "DockerImage", "name": f"{COMPONENTS}@{digest}"}}
            for name, digest in components.items()
        ]
        references = {"kind": "ImageStream", "apiVersion": "image.openshift.io/v1", "metadata": {"name": version}}
        metadata = {"kind": "cincinnati-metadata-v0", "version": version, "previous": []}
        files = {
            "release-manifests/image-references": json.dumps({**references, "spec": {"tags": tags}}).encode(),
            "release-manifests/release-metadata": json.dumps(metadata).encode(),
        }
        return self._image(RELEASE_PATH, files, f"{version}-x86_64", {"io.openshift.release": version})["digest"]

    def sign(self, digest, repository=RELEASE_PATH):
        """In the form that cosign pushes."""
        config = json.dumps(
            {"architecture": "", "os": "", "rootfs": {"type": "layers", "diff_ids": [digest]}, "config": {}}
        )
        self._manifest(
            repository,
            f"{digest.replace(':', '-')}.sig",
            "application/vnd.oci.image.manifest.v1+json",
            config=self._blob(repository, "application/vnd.oci.image.config.v1+json", config.encode()),
            layers=[self._blob(repository, "application/vnd.dev.cosign.simplesigning.v1+json", digest.encode())],
        )
