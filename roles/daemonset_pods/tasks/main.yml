---
- name: Get DaemonSets the pods that they lack
  block:
    - name: Connect to the cluster
      ocp_upgrade.remediation.connect:
        rules: [daemonset_pods]
        writes: true
      throttle: 1
      register: daemonset_pods_cluster

    - name: Apply the workaround
      ansible.builtin.include_tasks: workaround.yml
      when: daemonset_pods_cluster.rules | length > 0
  always:
    - name: Report
      ocp_upgrade.remediation.report:
      run_once: true  # noqa: run-once[task]
      when: _remediation_playbook is not defined
