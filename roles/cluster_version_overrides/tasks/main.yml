---
- name: Remove unmanaged overrides from the cluster version
  block:
    - name: Connect to the cluster
      ocp_upgrade.remediation.connect:
        rules: [cluster_version_overrides]
        writes: true
      throttle: 1
      register: cluster_version_overrides_cluster

    - name: Apply the workaround
      ansible.builtin.include_tasks: workaround.yml
      when: cluster_version_overrides_cluster.rules | length > 0
  always:
    - name: Report
      ocp_upgrade.remediation.report:
      run_once: true  # noqa: run-once[task]
      when: _remediation_playbook is not defined
