---
- name: Have OLM unpack a failed bundle again
  block:
    - name: Connect to the cluster
      ocp_upgrade.remediation.connect:
        rules: [olm_bundle_unpack]
        writes: true
      throttle: 1
      register: olm_bundle_unpack_cluster

    - name: Apply the workaround
      ansible.builtin.include_tasks: workaround.yml
      when: olm_bundle_unpack_cluster.rules | length > 0
  always:
    - name: Report
      ocp_upgrade.remediation.report:
      run_once: true  # noqa: run-once[task]
      when: _remediation_playbook is not defined
