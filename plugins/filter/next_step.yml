---
DOCUMENTATION:
  name: next_step
  short_description: Say which step an OpenShift 4 update should take now, and why
  description:
    - This is the planner behind the role C(upgrade), behind C(--check), and behind the steps in a change request.
    - It makes no request to the cluster and remembers nothing. A first run, a second run and a run after a kill are
      the same case to it.
  author: The ocp_upgrade.remediation maintainers (!UNKNOWN)
  options:
    _input:
      description:
        - The state, as a mapping, as JSON, or as the path that M(ocp_upgrade.remediation.update) returned.
        - Its key C(asked) has what the user asked for, C(cluster) the cluster's state, and C(kept) our undo records.
          C(verdict) has what the rules have just found, and C(effort) what the run has tried in vain.
      type: raw
      required: true

EXAMPLES: |
  - name: See that a Control Plane Only update pauses the workers before its backup
    ansible.builtin.assert:
      that: (state | ocp_upgrade.remediation.next_step).action == "pause"
    vars:
      state:
        asked: {route: [4.21.4], control_plane_only: true, has_backup_command: true}
        cluster:
          version: 4.20.8
          pools: [{name: master, is_required: true}, {name: worker}]
        verdict:
          aim: {version: 4.20.8, target: 4.21.4}

RETURN:
  _value:
    description: The step.
    type: dict
    contains:
      action:
        description:
          - One of C(channel), C(workaround), C(pause), C(back_up), C(request), C(wait), C(resume), C(undo), C(hook),
            C(stop) and C(finish).
          - It is C(assess) if the state lacks a verdict that the step needs, and C(tidy) if only our records change.
        type: str
      why:
        description: The reason, as a sentence.
        type: str
      subject:
        description: The channel, rule, pool or release that the step is about.
        type: str
      objects:
        description: The objects to fix, the pools to pause, or the names of the records to undo.
        type: list
        elements: str
      is_last:
        description: Whether the run ends with this step.
        type: bool
