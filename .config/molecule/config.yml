---
# The base of every scenario. molecule/shared holds the playbooks and tests that they have in common.
prerun: false
driver:
  name: default
  options:
    managed: false
    ansible_connection_options:
      ansible_connection: local
platforms:
  - name: node1
    groups: [nodes]
provisioner:
  name: ansible
  config_options:
    defaults:
      # The default of a millisecond keeps a run busy while it waits.
      internal_poll_interval: 0.005
  env:
    ANSIBLE_COLLECTIONS_PATH: ${MOLECULE_PROJECT_DIRECTORY}/playbooks/collections
    KUBECONFIG: ${MOLECULE_EPHEMERAL_DIRECTORY}/lab/admin.kubeconfig
    PATH: ${MOLECULE_EPHEMERAL_DIRECTORY}/lab/bin:${PATH}
    PYTHONPATH: ${MOLECULE_PROJECT_DIRECTORY}/tests
  playbooks:
    create: ../shared/create.yml
    destroy: ../shared/destroy.yml
    side_effect: ../shared/restore.yml
  inventory:
    group_vars:
      all:
        ansible_python_interpreter: "{{ ansible_playbook_python }}"
        lab_directory: ${MOLECULE_EPHEMERAL_DIRECTORY}/lab
        lab_scenario: ${MOLECULE_SCENARIO_NAME}
        remediation_kubeconfig: "{{ lab_directory }}/admin.kubeconfig"
        remediation_report_dir: "{{ lab_directory }}/report"
        flexvolume_plugin_dirs: ["{{ lab_directory }}/node1/exec"]
        flexvolume_mount_table: "{{ lab_directory }}/node1/mounts"
        flexvolume_config_dir: "{{ lab_directory }}/node1/origin"
verifier:
  name: testinfra
  # Every host of the lab is this machine. Each verify step would otherwise start Ansible, and load every pytest plugin.
  env:
    PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1"
    PYTEST_PLUGINS: testinfra.plugin
  options:
    connection: local
    hosts: local://
    ansible-inventory: ${MOLECULE_EPHEMERAL_DIRECTORY}/inventory/ansible_inventory.yml
scenario:
  test_sequence:
    - create
    - verify symptom
    - check
    - verify symptom ../shared/nothing_written ../shared/changes_planned
    - converge
    - verify fixed
    - idempotence
    - verify ../shared/nothing_written ../shared/ready
    - side_effect ../shared/restore.yml
    - verify restored
    - side_effect ../shared/next_state.yml
    - converge
    - verify ../shared/nothing_written ../shared/ready
    - destroy
