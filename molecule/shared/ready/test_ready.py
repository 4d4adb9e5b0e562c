def test_the_cluster_is_ready_with_nothing_found(report):
    assert (report["verdict"], report["findings"], report["unrestored"]) == ("ready", [], [])
    assert "clear" in report["rules"].values()
