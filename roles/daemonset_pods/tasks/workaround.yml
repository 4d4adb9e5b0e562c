---
- name: Fix what keeps the pods away
  block:
    - name: Read the DaemonSets, their pods and the nodes
      ocp_upgrade.remediation.snapshot:
        rules: [daemonset_pods]
      register: daemonset_pods_read

    - name: Mend the controller's role, clear approved selectors, and have the controller try again
      ocp_upgrade.remediation.change:
        decisions: "{{ daemonset_pods_read.snapshot | ocp_upgrade.remediation.decide }}"
        steps: [grant, review, selector, retry]
  always:
    - name: Take the annotation that woke the controller off again
      ocp_upgrade.remediation.undo:
        rule: daemonset_pods

- name: Verify that the pods are there
  ocp_upgrade.remediation.verify:
    rules: [daemonset_pods]
    wait_option: daemonset_pods_timeout
