---
- name: Acknowledge gates that are approved by name
  block:
    - name: Connect to the cluster
      ocp_upgrade.remediation.connect:
        rules: [admin_ack]
        writes: true
      throttle: 1
      register: admin_ack_cluster

    - name: Apply the workaround
      ansible.builtin.include_tasks: workaround.yml
      when: admin_ack_cluster.rules | length > 0
  always:
    - name: Report
      ocp_upgrade.remediation.report:
      run_once: true  # noqa: run-once[task]
      when: _remediation_playbook is not defined
