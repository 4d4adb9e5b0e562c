---
- name: Unpause machine config pools
  block:
    - name: Connect to the cluster
      ocp_upgrade.remediation.connect:
        rules: [pool_paused]
        writes: true
      throttle: 1
      register: pool_paused_cluster

    - name: Apply the workaround
      ansible.builtin.include_tasks: workaround.yml
      when: pool_paused_cluster.rules | length > 0
  always:
    - name: Report
      ocp_upgrade.remediation.report:
      run_once: true  # noqa: run-once[task]
      when: _remediation_playbook is not defined
