---
- name: Run one workaround alone
  block:
    - name: Connect to the cluster
      ocp_upgrade.remediation.connect:
        rules: ["{{ workaround_rule }}"]
        writes: true
      throttle: 1
      register: workaround_cluster

    - name: Apply the workaround
      ansible.builtin.include_tasks: apply.yml
      when: workaround_cluster.rules | length > 0
  always:
    - name: Report
      ansible.builtin.import_tasks: report.yml
