"""What an assessment loads, in a process of its own. Every run pays for that before it reads anything."""

import json
import subprocess
import sys

from lab.playbooks import ROOT

SCRIPT = """
import json, sys
import plugins.action.connect, plugins.action.report
from plugins.plugin_utils.declared.expressions import compiled
print(json.dumps([list(sys.modules), compiled.cache_info().currsize]))
"""


def test_an_assessment_loads_no_write_path_and_compiles_no_expression():
    done = subprocess.run([sys.executable, "-X", "utf8", "-c", SCRIPT], cwd=ROOT, capture_output=True, check=True)
    modules, expressions = json.loads(done.stdout)
    assert "plugins.plugin_utils.checks.catalogue" in modules
    assert ([name for name in modules if ".write" in name and name.startswith("plugins.")], expressions) == ([], 0)
