from lab import faults
from lab.standins.samples_operator import CONFIG


def test_the_spec_is_as_it_was(api):
    assert api.get(CONFIG)["spec"] == {
        "architectures": ["s390x"],
        "managementState": "Managed",
        **faults.SAMPLES_SETTINGS,
    }
    assert faults.records(api) == []
