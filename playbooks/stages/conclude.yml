---
- name: Assess
  ansible.builtin.import_playbook: decide.yml

- name: Report
  # With the nodes, so that a run whose --limit leaves the cluster out still ends in a verdict.
  hosts: "{{ groups | ocp_upgrade.remediation.cluster_hosts + groups | ocp_upgrade.remediation.node_hosts }}"
  gather_facts: false
  strategy: ansible.builtin.linear
  tasks:
    - name: Report
      run_once: true  # noqa: run-once[task]
      block:
        - name: Write the summary and the reports
          ocp_upgrade.remediation.report:
          register: remediation_report

        - name: Publish the verdicts
          ansible.builtin.set_stats:
            data:
              remediation_verdicts: "{{ remediation_report.verdicts }}"

        # This task only sets the exit code. Ansible calls any exit code but 0 an error.
        # It is not a crash: the message gives the verdict, or what went wrong.
        - name: Verdict
          ansible.builtin.fail:
            msg: "{{ remediation_report.failure }}"
          when: remediation_report.failure | length > 0
