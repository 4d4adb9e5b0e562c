"""A tenant names an object, and the administrator pastes what the collection prints about it."""

import json
from urllib.parse import quote

import pytest
import yaml
from hypothesis import HealthCheck, Phase, example, given, settings
from hypothesis import strategies as st

from lab import drains, faults, gates, playbooks

RELEASE = "4.21"
pytestmark = [pytest.mark.usefixtures("cleared_afterwards"), pytest.mark.in_process]
RULES = {"remediation_only": "pdb_blocks_drain,cloud_credentials"}
TRAP = "{{ lookup('pipe','touch sprung') }}"
PIECES = (TRAP, "{#", "*", "?", "[a-z]", ",", ",*", " ", "'", '"', "\\", "$(touch sprung)", "\n", ":", "=", "#")
# The server takes any name that can be one segment of a path.
NAMES = (
    st.lists(st.sampled_from(PIECES) | st.text(st.characters(codec="utf-8", exclude_characters="/%"), max_size=3))
    .map(lambda pieces: "".join(pieces)[:200])
    .filter(lambda name: name not in ("", ".", ".."))
)
KNOWN = [f"a{TRAP}", "x,*", "*", "[b]ystander", "trailing:", " spaced ", "it's", "$(touch sprung)", "a\nb"]


@pytest.fixture(scope="module", autouse=True)
def controller(planes):
    manager = drains.start_controller(planes(RELEASE))
    yield
    manager.stop()


def blocking_budgets(api, names):
    drains.clear(api)
    faults.remove_pods(api)
    faults.forget_records(api)
    for number, name in enumerate(names):
        drains.workload(api, app=f"app{number}")
        spec = {"minAvailable": 1, "selector": {"matchLabels": {"app": f"app{number}"}}}
        api.create(drains.BUDGETS, {"metadata": {"name": name}, "spec": spec})
        drains.settled(api, quote(name, safe=""))


def relaxed(api):
    return {item["metadata"]["name"] for item in api.items(drains.BUDGETS) if item["spec"]["minAvailable"] == 0}


def paste(command, directory):
    playbooks.paste(command, directory)
    assert not list(directory.rglob("sprung"))
    assert not (playbooks.ROOT / "playbooks" / "stages" / "sprung").exists()
    (cluster,) = playbooks.report_in(directory)["clusters"]
    assert cluster["errors"] == []


@settings(
    max_examples=3, derandomize=True, deadline=None, phases=[Phase.explicit, Phase.generate],
    suppress_health_check=list(HealthCheck),
)  # fmt: skip
@given(names=st.lists(NAMES, min_size=6, max_size=8, unique=True))
@example(names=KNOWN)
def test_a_pasted_command_approves_its_own_objects_and_runs_nothing(api, play, tmp_path, names):
    gates.clear(api)
    blocking_budgets(api, names)
    cluster = play("assess", **RULES).cluster
    printed = next(step["command"] for step in cluster["next"] if step["text"].startswith("Read the caution"))

    # These came too late to be in the command, so nothing in it may approve them.
    blocking_budgets(api, [*names, "bystander"])
    gates.manual_credentials(api)
    paste(printed, tmp_path)
    assert relaxed(api) == set(names)
    assert "annotations" not in api.get(gates.CREDENTIALS)["metadata"]


def test_a_variable_file_a_waiver_and_a_plan_take_what_is_printed(plane, api, play, tmp_path):
    blocking_budgets(api, [*KNOWN, "bystander"])
    found = play("assess", **RULES).findings("pdb_blocks_drain")
    entries = [found[f"shop/{name}"]["approvals"][0]["entry"] for name in KNOWN[1:]]
    spelling = found[f"shop/{KNOWN[0]}"]["evidence"][-1].rpartition(" ")[2]
    (tmp_path / "vars.yml").write_text(
        "remediation_approve:\n"
        + "".join(f"  - {entry}\n" for entry in entries)
        + f"remediation_waivers:\n  - {{rule: pdb_blocks_drain, object: {spelling}, reason: r, expiry: 2999-01-01}}\n"
    )
    run = play("assess", "-e", "@vars.yml", **RULES)
    assert [key for key, status in run.statuses("pdb_blocks_drain").items() if status == "waived"] == [
        f"shop/{KNOWN[0]}"
    ]
    paste(run.cluster["next"][0]["command"], tmp_path)
    assert relaxed(api) == set(KNOWN[1:])


def test_an_approval_that_was_given_unescaped_is_repeated_and_planned_as_text(api, play, tmp_path):
    blocking_budgets(api, [KNOWN[0], "other"])
    entry = f"pdb_blocks_drain:shop/{KNOWN[0]}"
    (tmp_path / "vars.yml").write_text(f"remediation_approve: [!unsafe {json.dumps(entry)}]\n")
    run = play("assess", "-e", "@vars.yml", **RULES)
    plan = (tmp_path / "upgrade-report" / "plan.json").read_text()
    assert "{{" not in plan
    assert yaml.safe_load(plan)["clusters"][0]["changes"][0]["object"] == f"shop/{KNOWN[0]}"
    paste(run.cluster["next"][-1]["command"], tmp_path)
    assert relaxed(api) == {KNOWN[0], "other"}
