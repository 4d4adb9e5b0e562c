"""The weakest stock SCC that admits a pod."""

from ...base.objects import Json, dig


def fitting_scc(spec: Json) -> str:
    containers = [*(spec.get("initContainers") or ()), *(spec.get("containers") or ())]
    contexts = [dig(part, "securityContext", default={}) for part in (spec, *containers)]
    users = {context["runAsUser"] for context in contexts if context.get("runAsUser") is not None}
    has_host_port = any(port.get("hostPort") for container in containers for port in container.get("ports") or ())
    on_network = spec.get("hostNetwork") or has_host_port
    in_namespaces = spec.get("hostPID") or spec.get("hostIPC")
    mounts_host = any(volume.get("hostPath") for volume in spec.get("volumes") or ())
    if any(c.get("privileged") or c.get("seLinuxOptions") or dig(c, "capabilities", "add") for c in contexts):
        return "privileged"
    if on_network or in_namespaces:
        # hostnetwork and hostaccess both insist on the project's own range of users.
        return "privileged" if users else "hostaccess" if in_namespaces or mounts_host else "hostnetwork"
    if mounts_host:
        return "hostmount-anyuid"
    return "anyuid" if 0 in users else "nonroot" if users else ""
