---
- name: Make the cluster a healthy one
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Make the cluster a healthy one
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", -m, lab, heal, "{{ lab_scenario }}", "{{ lab_directory }}"]
      changed_when: true
