"""python -m lab.warm_path COMMAND...: runs a tool, and forks each of these PROGRAMS that it starts."""

import json
import os
import shutil
import socketserver
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from .warm_ansible import Forked

PROGRAMS = ("ansible-playbook", "ansible-doc")
SCRIPT = """#!/bin/sh
exec "$LAB_PYTHON" -ISc '
import json, os, socket, sys
server = socket.socket(socket.AF_UNIX)
server.connect(sys.argv[1])
server.sendall(json.dumps([os.getpid(), sys.argv[2:], os.getcwd(), dict(os.environ)]).encode() + b"\\n")
sys.exit(int(server.recv(16)))
' "${0%/*}/socket" "${0##*/}" "$@"
"""


class _Handler(socketserver.StreamRequestHandler):
    def handle(self):
        caller, (name, *words), cwd, env = json.loads(self.rfile.readline())
        args = [shutil.which(name), *words]
        run = Forked(args, cwd, env, f"/proc/{caller}/fd/1", f"/proc/{caller}/fd/2", forks_tasks=False)
        self.wfile.write(b"%d" % run.wait())


def main(*command):
    # A socket's whole path must fit in 104 bytes.
    with (
        tempfile.TemporaryDirectory(dir="/tmp") as directory,
        socketserver.ThreadingUnixStreamServer(f"{directory}/socket", _Handler) as server,
    ):
        for name in PROGRAMS:
            (program := Path(directory, name)).write_text(SCRIPT)
            program.chmod(0o755)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        settings = {"PATH": f"{directory}:{os.environ['PATH']}", "LAB_PYTHON": sys.executable}
        code = subprocess.run(command, env=os.environ | settings, check=False).returncode
        server.shutdown()
    return code


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
