---
# Makes one fleet report from the reports of several runs. It reaches no cluster.
- name: Report
  hosts: "{{ groups | ocp_upgrade.remediation.cluster_hosts }}"
  gather_facts: false
  strategy: ansible.builtin.linear
  vars:
    _remediation_playbook: report
  tasks:
    - name: Check the tags
      ansible.builtin.import_tasks: stages/tasks/check_tags.yml

    - name: Merge the reports
      ocp_upgrade.remediation.merge_reports:
      run_once: true  # noqa: run-once[task]
      register: remediation_report

    - name: Verdict
      ansible.builtin.import_tasks: stages/tasks/verdict.yml
