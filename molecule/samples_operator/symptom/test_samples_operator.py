import time

from lab import faults
from lab.standins import crds, samples_operator


def test_the_update_hangs(api):
    faults.update_samples(api)
    time.sleep(2)
    reported = samples_operator.reported_version(api)
    samples_operator.deploy(api, "4.2.29", "s390x")
    crds.set_cluster_version(api, "4.2.29")
    assert reported == "4.2.29"
