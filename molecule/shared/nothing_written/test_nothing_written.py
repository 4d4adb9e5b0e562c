import json


def test_the_audit_log_shows_reads_and_no_write(plane, report):
    assert plane.requests()
    # Only a denial in a log is a reason to send access reviews.
    has_denials = "the log of pod" in str(report["findings"])
    assert (plane.writes_but_reviews() if has_denials else plane.writes()) == []


def test_no_file_of_a_driver_changed(node, plane):
    assert node.files() == json.loads((plane.directory / "files.seen.json").read_text())
