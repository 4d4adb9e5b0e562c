import json


def test_the_audit_log_shows_reads_and_no_write(plane):
    assert plane.requests()
    assert plane.writes() == []


def test_no_file_of_a_driver_changed(node, plane):
    assert node.files() == json.loads((plane.directory / "files.seen.json").read_text())
