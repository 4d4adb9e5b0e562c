---
# The keys are described in docs/own-rules.md.
format: 1
rules:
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

  - id: whereabouts_shim
    title: An additional network uses Whereabouts, whose controller does not start on some releases of 4.18.
    source: https://github.com/openshift/cincinnati-graph-data/blob/master/blocked-edges/4.18.21-WhereaboutsControllerCreateContainerError.yaml
    until: "4.17"
    targets: [{from: 4.18.0, fixed_in: 4.18.22}]
    api_version: operator.openshift.io/v1
    resource: networks
    name: cluster
    optional: true
    when:
      - item.spec.disableMultiNetwork | default(false) is falsy
      - >-
        item.spec.additionalNetworks | default([], true) | selectattr('rawCNIConfig', 'defined')
        | selectattr('rawCNIConfig', 'search', '"type"\\s*:\\s*"whereabouts"') | length > 0
    effect: stalls_update
    impact: The network operator waits for the Whereabouts controller, so the update does not finish.
    summary: The cluster uses the Whereabouts shim, whose controller does not start after the update.
    evidence: >-
      These spec.additionalNetworks of networks.operator cluster use Whereabouts:
      {{ item.spec.additionalNetworks | selectattr('rawCNIConfig', 'defined')
      | selectattr('rawCNIConfig', 'search', 'whereabouts') | map(attribute='name') | join(', ') }}.
    remedy: Update to a release that has the fix.

  - id: ovn_cluster_networks
    title: OVN-Kubernetes has several cluster networks of one IP family, which the first releases of 4.18 cannot handle.
    source: https://github.com/openshift/cincinnati-graph-data/blob/master/blocked-edges/4.18.8-OVNWithMultipleClusterNetworks.yaml
    until: "4.17"
    targets: [{from: 4.18.0, fixed_in: 4.18.9}]
    api_version: operator.openshift.io/v1
    resource: networks
    name: cluster
    optional: true
    when:
      - item.spec.defaultNetwork.type | default('') == 'OVNKubernetes'
      - >-
        item.spec.clusterNetwork | default([], true) | selectattr('cidr', 'search', ':') | length > 1
        or item.spec.clusterNetwork | default([], true) | rejectattr('cidr', 'search', ':') | length > 1
    effect: stalls_update
    impact: New pods get no network, and the update does not finish.
    summary: The cluster has several cluster networks of one IP family, so new pods would not start after the update.
    evidence: networks.operator cluster has the cluster networks {{ item.spec.clusterNetwork | map(attribute='cidr') | join(', ') }}.
    remedy: Update to a release that has the fix.

  - id: ipsec_paused_pool
    title: IPsec is on and a pool is paused, which can cut the pod network in an update from 4.14 to 4.15.
    source: https://github.com/openshift/cincinnati-graph-data/blob/master/blocked-edges/4.15.48-OVNIPsecPausedMCPConnectivity.yaml
    until: "4.14"
    targets: [{from: 4.15.0, fixed_in: 4.15.49}]
    api_version: operator.openshift.io/v1
    resource: networks
    name: cluster
    optional: true
    # In 4.14 an empty ipsecConfig turns it on.
    when:
      - item.spec.defaultNetwork.ovnKubernetesConfig.ipsecConfig | default(none) is not none
      - item.spec.defaultNetwork.ovnKubernetesConfig.ipsecConfig.mode | default('Full') == 'Full'
    only_with:
      api_version: machineconfiguration.openshift.io/v1
      resource: machineconfigpools
      optional: true
      when:
        - item.metadata.name != 'master'
        - item.spec.paused | default(false) is truthy
        - item.status.machineCount | default(1) != 0
    effect: stalls_update
    impact: Pods can lose their network during the update.
    summary: IPsec is on and a worker pool is paused, so the pod network can fail during the update.
    evidence: networks.operator cluster has spec.defaultNetwork.ovnKubernetesConfig.ipsecConfig.
    remedy: Update to a release that has the fix, or unpause the worker pools first.
