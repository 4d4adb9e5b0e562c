---
# The keys are described in docs/own-rules.md.
format: 1
rules:
  - id: os_image_pinned
    title: A MachineConfig gives its pool an operating system image of its own.
    source: https://github.com/openshift/machine-config-operator/blob/main/docs/UsingLayering.md
    since: "4.12"
    api_version: machineconfiguration.openshift.io/v1
    resource: machineconfigs
    label_selector: machineconfiguration.openshift.io/role
    optional: true
    when:
      - item.spec.osImageURL | default('') is truthy
      # The operator's own MachineConfigs name the release's image.
      - item.metadata.annotations['machineconfiguration.openshift.io/generated-by-controller-version'] is undefined
      - item.metadata.name is not match('0[01]-(master|worker|arbiter)(-container-runtime|-kubelet)?$')
    effect: advice
    impact: The update leaves the pool on its old operating system and kubelet.
    summary: This MachineConfig pins the operating system image of its pool, so the update will not replace that image.
    evidence: The MachineConfig's spec.osImageURL is {{ item.spec.osImageURL }}.
    remedy: >-
      Build your image again on the base image of {{ target }}, and put it in this MachineConfig after the update.
      To return to the release's own image, delete the MachineConfig. Either change reboots the pool's nodes.

  - id: kernel_module
    title: Kernel Module Management loads a module that was built for the present kernel.
    source: https://github.com/openshift/openshift-docs/blob/main/updating/preparing_for_updates/kmm-preflight-validation.adoc
    since: "4.12"
    api_version: kmm.sigs.x-k8s.io/v1beta1
    resource: modules
    optional: true
    when: item.spec.moduleLoader | default(none) is not none
    effect: advice
    impact: An update can bring a new kernel. A node then runs without the module until there is a build for that kernel.
    summary: This Module loads a kernel module, which may not exist or build for the kernel of {{ target }}.
    evidence: The Module loads {{ item.spec.moduleLoader.container.modprobe.moduleName | default('a module') }}.
    remedy: Create a PreflightValidationOCP for the target, and wait until this Module is verified.

  - id: okd_centos_stream
    title: OKD 4.16 moves the nodes from Fedora CoreOS to CentOS Stream CoreOS.
    source: https://github.com/okd-project/okd-web/blob/main/docs/project/upgrade-notes/from-4-15/2-fcos-to-scos-migration.md
    product: okd
    gate: "4.15"
    api_version: config.openshift.io/v1
    resource: clusterversions
    name: version
    optional: true
    when: item.status.desired.version | default('') is not search('scos')
    effect: advice
    impact: A node that depends on something that only Fedora has may not boot, or may not finish its update.
    summary: The update from 4.15 to 4.16 replaces the nodes' operating system. Check each node by hand first.
    evidence:
      - Secure Boot must be off in the firmware, or the node does not boot. On VMware it is on by default.
      - /etc/selinux/config must not say disabled. If it does, change disabled to permissive.
      - No ext4 file system may have the feature orphan_file. Clear the feature with tune2fs while the file system is unmounted.
      - rpm-ostree status must list no layered packages. Uninstall any that it lists.
    remedy: >-
      Check the nodes, then follow OKD's upgrade notes for 4.15. You have to force this update, and to patch the
      kube-apiserver operator by hand while the update runs. Update to 4.17 as soon as 4.16 is complete.

  - id: machine_health_check
    title: A MachineHealthCheck is not paused for the update.
    source: https://github.com/openshift/openshift-docs/blob/main/modules/machine-health-checks-pausing.adoc
    since: "4.9"
    api_version: machine.openshift.io/v1beta1
    resource: machinehealthchecks
    namespace: openshift-machine-api
    optional: true
    when:
      - item.metadata.annotations['cluster.x-k8s.io/paused'] is undefined
      # A node that the cloud is taking away does not come back, so that check is right even during an update.
      - item.spec.unhealthyConditions | default([], true) | rejectattr('type', 'eq', 'Terminating') | length > 0
      # The operator of Azure Red Hat OpenShift pauses its own check for every update.
      - item.metadata.ownerReferences | default([], true) | selectattr('apiVersion', 'match', 'aro[.]openshift[.]io/') | length == 0
    effect: advice
    impact: A health check can mistake a node that reboots during the update for a failed node, and replace its machine.
    summary: This MachineHealthCheck is active. Red Hat advises pausing it before an update.
    evidence: The MachineHealthCheck acts on the node conditions {{ item.spec.unhealthyConditions | map(attribute='type') | unique | join(', ') }}.
    fix:
      description: Pause the MachineHealthCheck
      set: {metadata: {annotations: {cluster.x-k8s.io/paused: ""}}}
      temporary: true

  - id: control_plane_label
    title: A control plane node lacks the label node-role.kubernetes.io/control-plane.
    source: https://github.com/openshift/cincinnati-graph-data/blob/master/blocked-edges/4.19.12-MachineConfigNodesV1AlphaControlPlaneLabels.yaml
    targets: [{from: 4.19.12, fixed_in: 4.19.14}]
    api_version: v1
    resource: nodes
    when:
      - item.metadata.labels['node-role.kubernetes.io/master'] is defined
      - item.metadata.labels['node-role.kubernetes.io/control-plane'] is undefined
    effect: stalls_update
    impact: The machine config operator of the affected releases needs the label, and the update stops at that operator.
    summary: This control plane node lacks the label node-role.kubernetes.io/control-plane.
    evidence: The node has only node-role.kubernetes.io/master, as on clusters that were installed at 4.11 or earlier.
    fix:
      description: Add the label node-role.kubernetes.io/control-plane
      set: {metadata: {labels: {node-role.kubernetes.io/control-plane: ""}}}
      during_update: true
      despite_owner: true

  - id: boot_images_aws_gcp
    title: From 4.19 the cluster replaces the boot images in its MachineSets on AWS and GCP, unless it is told not to.
    source: https://github.com/openshift/openshift-docs/blob/main/modules/mco-update-boot-images-disable.adoc
    since: "4.16"
    gate: "4.18"
    platforms: [AWS, GCP]
    skip_hosted: true
    api_version: operator.openshift.io/v1
    resource: machineconfigurations
    name: cluster
    optional: true
    when: item.spec.managedBootImages.machineManagers | default(none) is none
    # What refuses the update is a gate, which admin_ack reports. An acknowledgement lifts it too.
    effect: advice
    impact: Custom boot images would be replaced. The update is refused until you opt out or acknowledge the gate.
    summary: >-
      The cluster has not opted in to or out of boot image updates, so the update would start to replace its boot
      images.
    evidence: The MachineConfiguration cluster has no spec.managedBootImages.machineManagers.
    remedy: If your MachineSets use custom boot images, opt out with this fix. Otherwise acknowledge the gate.
    fix:
      description: Opt out of boot image updates
      # The selection mode None came only with 4.19.
      set: {spec: {managedBootImages: {machineManagers: []}}}
      caution: You then have to update boot images yourself. From 4.22, images older than 4.13 block updates.
      since: "4.18"

  - id: wasm_extension
    title: A MachineConfig asks for the extension wasm, which 4.22 does not have.
    source: https://github.com/openshift/machine-config-operator/blob/release-4.22/pkg/controller/common/helpers.go
    since: "4.15"
    gate: "4.21"
    api_version: machineconfiguration.openshift.io/v1
    resource: machineconfigs
    # This leaves out the rendered ones, which are large and follow from the others.
    label_selector: machineconfiguration.openshift.io/role
    optional: true
    when: item.spec.extensions | default([], true) is contains('wasm')
    effect: stalls_update
    impact: The machine config operator of 4.22 rejects the extension, so the pool's nodes cannot be updated.
    summary: This MachineConfig asks for the extension wasm, which 4.22 does not have.
    evidence: The MachineConfig's spec.extensions are {{ item.spec.extensions | join(', ') }}.
    fix:
      description: Remove wasm from spec.extensions
      remove: {spec: {extensions: [wasm]}}
      caution: The pool's nodes are drained and reboot, starting at once. WebAssembly workloads then no longer run.

  - id: machineset_labels
    title: A MachineSet has an autoscaler annotation that the first releases of 4.19 misread.
    source: https://github.com/openshift/cincinnati-graph-data/blob/master/blocked-edges/4.19.8-InvalidArchitectureValueOfMachinesetsAnnotation.yaml
    until: "4.18"
    targets: [{from: 4.19.0, fixed_in: 4.19.9}]
    platforms: [AWS, GCP]
    skip_hosted: true
    api_version: machine.openshift.io/v1beta1
    resource: machinesets
    namespace: openshift-machine-api
    optional: true
    when:
      - item.metadata.annotations['capacity.cluster-autoscaler.kubernetes.io/labels'] | default('') is search(',')
      # The operator takes all that follows the label's key for the architecture.
      - item.metadata.annotations['capacity.cluster-autoscaler.kubernetes.io/labels'] is not search('kubernetes[.]io/arch=[a-z0-9]+$')
    effect: stalls_update
    impact: The machine config operator cannot tell the MachineSet's architecture and becomes degraded, so the update stops.
    summary: This MachineSet has several labels in its annotation capacity.cluster-autoscaler.kubernetes.io/labels.
    evidence: The annotation is {{ item.metadata.annotations['capacity.cluster-autoscaler.kubernetes.io/labels'] }}.
    remedy: Update to a release that has the fix.
