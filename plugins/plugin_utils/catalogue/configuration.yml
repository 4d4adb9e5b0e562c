---
# The keys are described in docs/own-rules.md.
format: 1
rules:
  - id: cert_rotation_override
    title: A ConfigMap overrides how often the control plane's certificates are rotated.
    source:
      https://github.com/openshift/cluster-kube-apiserver-operator/blob/release-4.22/pkg/operator/certrotationtimeupgradeablecontroller/certrotationtime_upgradeable.go
    api_version: v1
    resource: configmaps
    namespace: openshift-config
    name: unsupported-cert-rotation-config
    when: item.data.base | default('', true) != ''
    effect: blocks_minor_update
    impact: The kube-apiserver operator refuses the next minor release while the override is set.
    summary: This ConfigMap overrides how often the control plane's certificates are rotated.
    evidence: The ConfigMap's key base is {{ item.data.base }}.
    fix:
      description: Remove the key base
      set: {data: {base: null}}
      caution: Certificates get their usual lifetimes once the control plane's operators have restarted.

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
