---
- name: Get the storage migration past SCC admission
  block:
    - name: Connect to the cluster
      ocp_upgrade.remediation.connect:
        rules: [scc_priority]
        writes: true
      throttle: 1
      register: scc_priority_cluster

    - name: Apply the workaround
      ansible.builtin.include_tasks: workaround.yml
      when: scc_priority_cluster.rules | length > 0
  always:
    - name: Report
      ocp_upgrade.remediation.report:
      run_once: true  # noqa: run-once[task]
      when: _remediation_playbook is not defined
