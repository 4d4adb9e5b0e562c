---
- name: Let requests past dead admission webhooks, until restore
  ansible.builtin.import_role:
    name: ocp_upgrade.remediation.workaround
  vars:
    workaround_rule: webhook_unreachable
