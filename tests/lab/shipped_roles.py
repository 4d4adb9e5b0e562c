"""A user who has nothing but the roles in deploy/."""

import re

from .seeds import ROOT


def guest_with(plane, role, directory):
    """Adds the role to those of the guest, and returns the guest's kubeconfig. The manifest stays as roles.yaml."""
    text = (ROOT / "deploy" / f"{role}.yaml").read_text()
    # The role for assessing must apply on a cluster that has none of the optional namespaces.
    for namespace in set(re.findall(r"namespace: (\S+)", text)) if role != "assess" else ():
        plane.api.namespace(namespace)
    manifest = directory / "roles.yaml"
    manifest.write_text(text.replace(f"Group\n    name: ocp-upgrade-{role}", "Group\n    name: guests"))
    done = plane.oc("apply", "-f", manifest)
    assert done.returncode == 0, done.stderr
    return plane.write_kubeconfig(directory / "guest", user="guest")
