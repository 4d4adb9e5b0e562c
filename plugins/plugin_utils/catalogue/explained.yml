---
# Faults whose cure only the cluster's owner can choose. The keys are described in docs/own-rules.md.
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

  - id: default_scc_edited
    title: A default SecurityContextConstraints has been edited, and 4.14 resets it.
    source: https://github.com/openshift/cluster-version-operator/blob/release-4.13/pkg/cvo/upgradeable.go
    since: "4.11"
    gate: "4.13"
    api_version: security.openshift.io/v1
    resource: securitycontextconstraints
    optional: true
    when:
      # The older default SCCs are marked create-only, so 4.14 leaves their edits alone.
      - item.metadata.name in ['restricted-v2', 'nonroot-v2', 'hostnetwork-v2']
      - >-
        item.runAsUser.type | default('') == 'RunAsAny'
        or item | dict2items | selectattr('value') | map(attribute='key') | intersect(['users', 'groups', 'priority',
        'allowPrivilegedContainer', 'allowHostDirVolumePlugin', 'allowHostPID', 'allowHostIPC']) | length > 0
    effect: blocks_minor_update
    impact: >-
      The cluster refuses to go from 4.13 to 4.14, because 4.14 removes the edits. Pods that rely on the edits would not
      start.
    summary: This default SCC has been edited, and 4.14 would reset it.
    evidence: >-
      This SCC, unlike the default, sets {{ item | dict2items | selectattr('value') | map(attribute='key') | intersect(['users',
      'groups', 'priority', 'allowPrivilegedContainer', 'allowHostDirVolumePlugin', 'allowHostPID', 'allowHostIPC'])
      | join(', ') or 'runAsUser to RunAsAny' }}.
    remedy: >-
      Give the workloads that need the edits an SCC of their own. Then delete {{ item.metadata.name }}, and the cluster
      creates it again without the edits.

  - id: kuryr
    title: The cluster's network is Kuryr, which 4.15 does not have.
    source: https://github.com/openshift/cluster-network-operator/blob/release-4.14/pkg/controller/statusmanager/status_manager.go
    gate: "4.14"
    api_version: operator.openshift.io/v1
    resource: networks
    name: cluster
    optional: true
    when: item.spec.defaultNetwork.type | default('') == 'Kuryr'
    effect: blocks_minor_update
    impact: The cluster refuses to go from 4.14 to 4.15 until it uses OVN-Kubernetes.
    summary: The network plugin is Kuryr.
    evidence: "networks.operator cluster has spec.defaultNetwork.type: Kuryr"
    remedy: Migrate to OVN-Kubernetes on 4.14. The migration reboots every node and takes planning, so start early.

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
