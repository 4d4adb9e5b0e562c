---
- name: Run the image pruner again after a failure
  block:
    - name: Connect to the cluster
      ocp_upgrade.remediation.connect:
        rules: [image_pruner]
        writes: true
      throttle: 1
      register: image_pruner_cluster

    - name: Apply the workaround
      ansible.builtin.include_tasks: workaround.yml
      when: image_pruner_cluster.rules | length > 0
  always:
    - name: Report
      ocp_upgrade.remediation.report:
      run_once: true  # noqa: run-once[task]
      when: _remediation_playbook is not defined
