---
# The keys are described in docs/own-rules.md.
format: 1
rules:
  - id: vm_machine_type
    title: A VirtualMachine asks for a machine type of RHEL 7 or 8, which is deprecated.
    source: https://github.com/openshift/runbooks/blob/master/alerts/openshift-virtualization-operator/DeprecatedMachineType.md
    since: "4.16"
    api_version: kubevirt.io/v1
    resource: virtualmachines
    optional: true
    when: item.spec.template.spec.domain.machine.type | default('') is match('pc-q35-rhel[78][.]')
    effect: advice
    impact: >-
      Nodes of a later release may not support the machine type. The virtual machine can then neither migrate nor start.
    summary: This VirtualMachine asks for a deprecated machine type.
    evidence: The field spec.template.spec.domain.machine.type is {{ item.spec.template.spec.domain.machine.type }}.
    fix:
      # KubeVirt fills in a field that was removed, and restore would take that for someone's edit.
      description: Set the machine type q35, which stands for the newest one
      set: {spec: {template: {spec: {domain: {machine: {type: q35}}}}}}
      caution: The guest sees newer virtual hardware after its next restart. Its owner has to restart it.
