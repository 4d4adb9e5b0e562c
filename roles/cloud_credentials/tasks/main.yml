---
- name: Mark manual cloud credentials as ready for the next release
  block:
    - name: Connect to the cluster
      ocp_upgrade.remediation.connect:
        rules: [cloud_credentials]
        writes: true
      throttle: 1
      register: cloud_credentials_cluster

    - name: Apply the workaround
      ansible.builtin.include_tasks: workaround.yml
      when: cloud_credentials_cluster.rules | length > 0
  always:
    - name: Report
      ocp_upgrade.remediation.report:
      run_once: true  # noqa: run-once[task]
      when: _remediation_playbook is not defined
