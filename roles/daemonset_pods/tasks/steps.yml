---
- name: Fix what keeps the pods away
  block:
    - name: Mend the controller's role, clear approved selectors, and have the controller try again
      ocp_upgrade.remediation.change:
        decisions: "{{ workaround_read.snapshot | ocp_upgrade.remediation.decide }}"
        steps: [grant, review, selector, retry]
  always:
    - name: Take the annotation that woke the controller off again
      ocp_upgrade.remediation.undo:
        rule: daemonset_pods
