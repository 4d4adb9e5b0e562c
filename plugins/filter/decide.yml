---
DOCUMENTATION:
  name: decide
  short_description: Ask the rules which faults are present, and what would fix them
  description:
    - Runs each of a snapshot's rules over it, and weighs the findings against the target release, the waivers and the
      plan. It makes no request to the cluster, and changes nothing.
    - Every role of the collection uses it to choose its changes. Your own play can use it to choose what to run.
  author: The ocp_upgrade.remediation maintainers (!UNKNOWN)
  options:
    _input:
      description: The path that M(ocp_upgrade.remediation.snapshot) returned, or that file's text.
      type: str
      required: true

EXAMPLES: |
  # On an ACM hub with missing permissions, the play below gets these decisions:
  #   - rule: cluster_role
  #     state: found
  #     findings:
  #       - object: ocm/assisted-service
  #         summary: ACM's service account ocm/assisted-service lacks 32 permissions.
  #         status: open
  #         blocking: true
  #         effect: stalls_update
  #         changes:
  #           - step: grant
  #             description: Add 6 rules to ClusterRole open-cluster-management:assisted-service-1a2b3:assisted-service
  #             temporary: false
  #           - step: review
  #             description: Confirm 32 permissions with access reviews
  #             temporary: false
  #         proposed: []
  #   - rule: daemonset_pods
  #     state: clear
  #     findings: []

  - name: Apply only the workarounds that this cluster needs
    hosts: localhost
    gather_facts: false
    tasks:
      - name: Connect to the cluster that remediation_kubeconfig names
        ocp_upgrade.remediation.connect:
          rules: [cluster_role, daemonset_pods, samples_operator]
        register: cluster

      - name: Read what the rules need, of those that apply to this release
        ocp_upgrade.remediation.snapshot:
          rules: "{{ cluster.rules }}"
        register: read

      - name: Decide which faults are present
        ansible.builtin.set_fact:
          decisions: "{{ read.snapshot | ocp_upgrade.remediation.decide }}"

      - name: Stop if a rule could not tell
        ansible.builtin.assert:
          that: decisions | selectattr('state', 'eq', 'unknown') | list | length == 0

      - name: Run the role of each rule that found its fault
        ansible.builtin.include_role:
          name: ocp_upgrade.remediation.{{ item }}
        loop: "{{ decisions | selectattr('state', 'eq', 'found') | map(attribute='rule') | list }}"

RETURN:
  _value:
    description:
      - One decision for each rule, as the example shows. Keys that are not listed here are for the collection's own tasks.
    type: list
    elements: dict
    contains:
      rule:
        description: The rule's id.
        type: str
      state:
        description:
          - V(found), V(clear), V(not_applicable), or V(unknown) if the rule could not tell.
          - Never take V(unknown) for V(clear).
        type: str
      notes:
        description: Remarks that are no fault.
        type: list
        elements: str
      findings:
        description: One for each object that has the fault, or that could not be judged.
        type: list
        elements: dict
        contains:
          object:
            description: What has the fault, as a waiver names it.
            type: str
          summary:
            description: The fault, in a sentence. The wording may change, so do not test it.
            type: str
          evidence:
            description: What the rule saw.
            type: list
            elements: str
          status:
            description: V(open), V(waived) or V(unknown).
            type: str
          blocking:
            description: Whether it stands in the way of the target release.
            type: bool
          effect:
            description: V(blocks_update), V(blocks_minor_update), V(stalls_update) or V(advice).
            type: str
          changes:
            description: What the rule's role would write. Each has a C(step), a C(description) and C(temporary).
            type: list
            elements: dict
          proposed:
            description: Changes that are made only once C(remediation_approve) allows them.
            type: list
            elements: dict
          remedy:
            description: What you have to do, where the changes are not enough.
            type: str
