---
- name: Turn relabelling off for drivers whose volumes cannot take it
  block:
    - name: Connect, and inspect the drivers
      ansible.builtin.import_tasks: inspect.yml
      vars:
        _flexvolume_relabel_remediating: true

    - name: Apply the workaround
      ansible.builtin.include_tasks: workaround.yml
      when: flexvolume_relabel_cluster.results[-1].rules | length > 0
  always:
    - name: Report
      ocp_upgrade.remediation.report:
      run_once: true  # noqa: run-once[task]
      when: _remediation_playbook is not defined
