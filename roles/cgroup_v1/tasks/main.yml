---
- name: Move the nodes to cgroup v2
  block:
    - name: Connect to the cluster
      ocp_upgrade.remediation.connect:
        rules: [cgroup_v1]
        writes: true
      throttle: 1
      register: cgroup_v1_cluster

    - name: Apply the workaround
      ansible.builtin.include_tasks: workaround.yml
      when: cgroup_v1_cluster.rules | length > 0
  always:
    - name: Report
      ocp_upgrade.remediation.report:
      run_once: true  # noqa: run-once[task]
      when: _remediation_playbook is not defined
