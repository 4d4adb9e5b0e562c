---
- name: Relax disruption budgets that block a drain, until restore
  block:
    - name: Connect to the cluster
      ocp_upgrade.remediation.connect:
        rules: [pdb_blocks_drain]
        writes: true
      throttle: 1
      register: pdb_blocks_drain_cluster

    - name: Apply the workaround
      ansible.builtin.include_tasks: workaround.yml
      when: pdb_blocks_drain_cluster.rules | length > 0
  always:
    - name: Report
      ocp_upgrade.remediation.report:
      run_once: true  # noqa: run-once[task]
      when: _remediation_playbook is not defined
