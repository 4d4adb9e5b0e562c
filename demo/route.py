"""The scene in which a route of two hops steps around a risk, by the answer of a real Prometheus."""

import json

from lab import route_scene
from lab.cases import graphs
from lab.route_scene import GRAPH, QUERY, RISKY, SAFE, START, TARGET
from lab.standins.monitoring import Monitoring

from .stage import Stage


def two_hops(lab: Stage) -> None:
    monitoring = Monitoring(lab.plane)
    route_scene.set_version(lab.api, graphs.cluster_version(START, "stable-4.20", unreachable="NoChannel"))
    (lab.directory / "graph.json").write_text(json.dumps(GRAPH))
    print(f"A made-up graph leads from {START} to {TARGET} through {SAFE} or {RISKY}. The newer one has a risk.")
    for has_ipsec, expected in ((False, RISKY), (True, SAFE)):
        monitoring.expose(route_scene.metrics(has_ipsec))
        answer = monitoring.query(QUERY)["data"]["result"][0]["value"][1]
        state = "on" if has_ipsec else "off"
        lab.show(f"With IPsec {state}, Prometheus answers the risk's query with", answer, answer == str(int(has_ipsec)))
        run = lab.play("assess", "ready", remediation_target_version="4.22", remediation_update_graph="graph.json")
        stops = [hop["to"] for hop in run.cluster["route"]]
        lab.show("The route goes through", " and ".join(stops), stops == [expected, TARGET])
