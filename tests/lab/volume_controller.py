"""What the real controller manager makes of a plugin directory."""

import re
import time
import uuid

from .processes import wait_for

ANNOTATION = "volumes.kubernetes.io/controller-managed-attach-detach"
SETTLE_SECONDS = 3


def attached_drivers(plane, plugins, drivers, expected):
    """Start it, give each driver a pod, and return (the drivers whose volume it attached, the directories it rejected).

    It waits for the expected ones, then a little longer for any that should not come.
    """
    api, name = plane.api, f"parser-{uuid.uuid4().hex[:8]}"
    api.create("/api/v1/nodes", {"metadata": {"name": name, "annotations": {ANNOTATION: "true"}}})
    volumes = [{"name": f"v{index}", "flexVolume": {"driver": driver}} for index, driver in enumerate(drivers)]
    mounts = [{"name": volume["name"], "mountPath": f"/{volume['name']}"} for volume in volumes]
    spec = {"nodeName": name, "volumes": volumes, "containers": [{"name": "c", "image": "x", "volumeMounts": mounts}]}
    api.create("/api/v1/namespaces/default/pods", {"metadata": {"name": name}, "spec": spec})
    controller = "persistentvolume-attach-detach-controller" if plane.minor >= 28 else "attachdetach"
    manager = plane.start_controller_manager(controller, f"--flex-volume-plugin-dir={plugins}", "--v=4")

    def attached():
        names = [volume["name"] for volume in api.get(f"/api/v1/nodes/{name}")["status"].get("volumesAttached", [])]
        return {volume.rpartition("/")[0].removeprefix("flexvolume-") for volume in names}

    try:
        manager.wait_for(lambda: "Starting attach detach controller" in manager.output(), "the controller")
        manager.wait_for(lambda: attached() >= set(expected), f"{expected} to be attached")
        time.sleep(SETTLE_SECONDS)
        return attached(), set(re.findall(r"creating Flexvolume plugin from directory (\S+?),", manager.output()))
    finally:
        manager.stop()
        api.delete(f"/api/v1/namespaces/default/pods/{name}")
        api.delete(f"/api/v1/nodes/{name}")
        wait_for(lambda: not api.find(f"/api/v1/namespaces/default/pods/{name}"), "the pod to go")
