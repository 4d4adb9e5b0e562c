from lab import daemonsets


def test_the_real_controller_has_made_a_pod_on_each_labelled_node(api, statuses):
    assert daemonsets.served_nodes(api) == ["app-1", "infra-1"]
    assert statuses("daemonset_pods") == {"monitoring/exporter": "fixed"}


def test_the_daemon_set_is_left_as_it_was(oc):
    done = oc("get daemonset exporter -n monitoring --output=yaml")
    assert "generation: 1\n" in done.stdout
    assert "ocp-upgrade" not in done.stdout
