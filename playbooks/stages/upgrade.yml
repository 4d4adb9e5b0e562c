---
- name: Connect
  ansible.builtin.import_playbook: connect.yml

- name: Inspect the nodes
  ansible.builtin.import_playbook: nodes.yml
  vars:
    _remediation_node_tasks: inspect

- name: Check the plan before the first write
  hosts: "{{ groups | ocp_upgrade.remediation.cluster_hosts }}"
  gather_facts: false
  tasks:
    - name: Compare the plan with the cluster as it is now
      when: remediation_cluster.leads and remediation_plan is defined
      block:
        - name: Refuse a stale plan
          ocp_upgrade.remediation.check_plan:
      rescue:
        - name: Keep the failure for the report
          ansible.builtin.import_tasks: tasks/keep_failure.yml

        - name: Leave the nodes alone too
          ocp_upgrade.remediation.take_turn:

- name: Assess
  ansible.builtin.import_playbook: decide.yml
  vars:
    _remediation_hosts: "{{ groups | ocp_upgrade.remediation.installer_hosts(hostvars | default({})) }}"

- name: Remediate the cluster
  hosts: "{{ groups | ocp_upgrade.remediation.installer_hosts(hostvars | default({})) }}"
  gather_facts: false
  tasks:
    - name: Show what was found
      ocp_upgrade.remediation.report:
        interim: true
      when: remediation_cluster.leads

    - name: Run the role of each rule that applies, but for the migration
      ansible.builtin.include_tasks: tasks/workaround.yml
      loop: "{{ remediation_cluster.roles | reject('in', remediation_cluster.last_roles) | list }}"
      loop_control:
        loop_var: remediation_role

- name: Remediate the nodes
  ansible.builtin.import_playbook: nodes.yml
  vars:
    _remediation_node_tasks: main

- name: Update OpenShift 4
  ansible.builtin.import_playbook: update.yml

- name: Assess what is left
  ansible.builtin.import_playbook: decide.yml
  vars:
    _remediation_hosts: "{{ groups | ocp_upgrade.remediation.installer_hosts(hostvars | default({})) }}"

- name: Run the installer
  hosts: "{{ groups | ocp_upgrade.remediation.installer_hosts(hostvars | default({})) }}"
  gather_facts: false
  strategy: ansible.builtin.linear
  tasks:
    - name: Migrate and upgrade
      when: remediation_cluster.leads
      block:
        # The migration writes every object and may raise a priority, so it waits until nothing else is in the way.
        - name: See whether only the migration is left
          ocp_upgrade.remediation.installer:
            ask_only: true
          register: remediation_readiness

        - name: Migrate the storage
          ansible.builtin.include_tasks: tasks/workaround.yml
          loop: "{{ remediation_cluster.last_roles if remediation_readiness.migrate | default(false) else [] }}"
          loop_control:
            loop_var: remediation_role

        - name: Run the installer, if the cluster is ready
          ocp_upgrade.remediation.installer:
      rescue:
        - name: Keep the failure for the report
          ansible.builtin.import_tasks: tasks/keep_failure.yml

    - name: Put temporary changes back, however that went
      block:
        - name: Wait for the API, on any master
          ocp_upgrade.remediation.reconnect:
          register: remediation_cluster

        - name: Undo the temporary changes
          ocp_upgrade.remediation.undo:
            after_installer: true
          when: remediation_cluster.leads
      rescue:
        - name: Keep the failure for the report
          ansible.builtin.import_tasks: tasks/keep_failure.yml

- name: Inspect the nodes again
  ansible.builtin.import_playbook: nodes.yml
  vars:
    _remediation_node_tasks: inspect

- name: Assess again, and report
  ansible.builtin.import_playbook: conclude.yml
