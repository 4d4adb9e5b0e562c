---
# It works on all nodes at once, so it cannot use the shared role `workaround`, which runs on the cluster's host.
- name: Turn relabelling off for drivers whose volumes cannot take it
  block:
    - name: Connect, and inspect the drivers
      ansible.builtin.import_tasks: inspect.yml
      vars:
        _flexvolume_relabel_remediating: true

    - name: Apply the workaround
      ansible.builtin.include_tasks: steps.yml
      when: flexvolume_relabel_cluster.results[-1].rules | length > 0
  always:
    - name: Report
      ansible.builtin.import_role:
        name: ocp_upgrade.remediation.workaround
        tasks_from: report
