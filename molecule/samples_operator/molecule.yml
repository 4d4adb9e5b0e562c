---
provisioner:
  inventory:
    group_vars:
      all:
        lab_rules: [samples_operator]
        remediation_target_version: 4.3.18
# The role has one fix for before the update, and another for an update that is already stuck.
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
    - verify stuck_symptom
    - check
    - verify stuck_symptom ../shared/nothing_written ../shared/changes_planned
    - converge
    - verify stuck_fixed
    - idempotence
    - verify ../shared/nothing_written ../shared/ready
    - side_effect ../shared/restore.yml
    - verify stuck_restored
    - side_effect ../shared/next_state.yml
    - converge
    - verify ../shared/nothing_written ../shared/ready
    - destroy
