---
- name: Assess the cluster
  vars:
    _remediation_playbook: assess role  # noqa: var-naming[no-role-prefix]
  block:
    - name: Connect to the cluster
      ocp_upgrade.remediation.connect:
      throttle: "{{ 0 if groups.clusters | default([]) else 1 }}"
      register: workaround_cluster  # noqa: var-naming[no-role-prefix]

    - name: Ask the rules
      ansible.builtin.import_role:
        name: ocp_upgrade.remediation.workaround
        tasks_from: assess
      when: workaround_cluster.leads and not workaround_cluster.assessed
  always:
    - name: Report
      ansible.builtin.import_role:
        name: ocp_upgrade.remediation.workaround
        tasks_from: report
