---
- name: Keep the samples operator from holding up the update
  block:
    - name: Connect to the cluster
      ocp_upgrade.remediation.connect:
        rules: [samples_operator]
        writes: true
      throttle: 1
      register: samples_operator_cluster

    - name: Apply the workaround
      ansible.builtin.include_tasks: workaround.yml
      when: samples_operator_cluster.rules | length > 0
  always:
    - name: Report
      ocp_upgrade.remediation.report:
      run_once: true  # noqa: run-once[task]
      when: _remediation_playbook is not defined
