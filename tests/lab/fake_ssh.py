"""An `ssh` for Ansible's real SSH plugin, which runs the command on this machine. A host named down* is down."""

SCRIPT = """#!/bin/sh
echo "$*" >>"$0.log"
for word; do
  case $word in down*) echo "ssh: connect to host $word port 22: Connection refused" >&2; exit 255 ;; esac
  command=$word
done
echo "Authorised use only"
exec /bin/sh -c "$command"
"""


class FakeSsh:
    def __init__(self, directory):
        self._log = directory / "ssh.log"
        self._log.write_text("")
        program = directory / "ssh"
        program.write_text(SCRIPT)
        program.chmod(0o755)
        self.variables = {
            "ansible_connection": "ssh",
            "ansible_ssh_executable": str(program),
            "ansible_python_interpreter": "/nonexistent",
        }

    def calls(self):
        """Since the last look."""
        lines = self._log.read_text().splitlines()
        self._log.write_text("")
        return lines
