def test_check_mode_reports_what_it_would_do(report):
    assert report["verdict"] != "ready"
    assert {change["status"] for finding in report["findings"] for change in finding["changes"]} == {"planned"}


def test_no_driver_was_run(node):
    assert not (node.directory / "calls.log").exists()
