from lab import faults
from lab.standins import installer


def test_the_installer_ran_without_its_own_migration(plane, report):
    assert installer.seen(plane)["arguments"] == ["-e", "openshift_upgrade_pre_storage_migration_enabled=false"]
    assert (report["installer"]["status"], report["version"], report["verdict"]) == ("succeeded", "3.7.23", "ready")


def test_the_priority_is_back(api, report):
    assert (api.get(faults.PRIVILEGED)["priority"], report["unrestored"]) == (None, [])


def test_the_work_went_through_sshd(host, plane):
    assert host.file(str(plane.directory / "sshd" / "sshd.log")).contains("Accepted publickey")
