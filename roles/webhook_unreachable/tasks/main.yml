---
- name: Let requests past dead admission webhooks, until restore
  block:
    - name: Connect to the cluster
      ocp_upgrade.remediation.connect:
        rules: [webhook_unreachable]
        writes: true
      throttle: 1
      register: webhook_unreachable_cluster

    - name: Apply the workaround
      ansible.builtin.include_tasks: workaround.yml
      when: webhook_unreachable_cluster.rules | length > 0
  always:
    - name: Report
      ocp_upgrade.remediation.report:
      run_once: true  # noqa: run-once[task]
      when: _remediation_playbook is not defined
