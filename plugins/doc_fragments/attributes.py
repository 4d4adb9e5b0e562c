"""What the actions' documentation has in common."""


class ModuleDocFragment:
    DOCUMENTATION = """
options: {}
attributes:
  check_mode:
    description: It writes nothing in either mode.
    support: full
  diff_mode:
    description: It changes nothing.
    support: none
"""

    WRITES = """
options: {}
attributes:
  check_mode:
    description: Says what it would do. It sends nothing, not even a dry run.
    support: full
  diff_mode:
    description: Shows each change.
    support: full
"""

    REPORTS = """
options: {}
attributes:
  check_mode:
    description: The report is written in check mode too, on the controller.
    support: full
  diff_mode:
    description: It changes nothing.
    support: none
"""
