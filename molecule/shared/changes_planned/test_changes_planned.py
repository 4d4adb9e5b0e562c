def test_check_mode_reports_what_each_role_would_do(report, roles):
    assert report["verdict"] != "ready"
    changes = {(finding["rule"], change["status"]) for finding in report["findings"] for change in finding["changes"]}
    assert changes == {(role, "planned") for role in roles}


def test_no_driver_was_run(node):
    assert not (node.directory / "calls.log").exists()
