---
# A made-up cluster at rest. Each of the other clusters is this one, with the objects in its file replaced.
clusterversions:
  - metadata: {name: version}
    spec: {clusterID: 6f0e2b1a-93d4-4c57-8a10-1ab000000002, channel: stable-4.16}
    status:
      observedGeneration: 1
      desired: {version: 4.15.21}
      availableUpdates: [{version: 4.15.24}, {version: 4.16.6}]
      history:
        - {state: Completed, version: 4.15.21}
        # An update that was replaced by a later one stays Partial for ever.
        - {state: Partial, version: 4.15.19}
        - {state: Completed, version: 4.14.30}
      conditions:
        - {type: RetrievedUpdates, status: "True", lastTransitionTime: &then "2024-07-02T08:00:00Z"}
        - {type: ImplicitlyEnabledCapabilities, status: "False", reason: AsExpected, lastTransitionTime: *then}
        - &available {type: Available, status: "True", lastTransitionTime: *then}
        - {type: Failing, status: "False", lastTransitionTime: *then}
        - &still {type: Progressing, status: "False", lastTransitionTime: *then}
clusteroperators:
  - metadata: {name: etcd}
    spec: {}
    status: &well
      versions: [{name: operator, version: 4.15.21}]
      conditions:
        - *available
        - *still
        - &sound {type: Degraded, status: "False", lastTransitionTime: *then}
        - {type: Upgradeable, status: "True", reason: AsExpected, lastTransitionTime: *then}
  - {metadata: {name: kube-apiserver}, spec: {}, status: *well}
  - {metadata: {name: machine-config}, spec: {}, status: *well}
  - {metadata: {name: console}, spec: {}, status: *well}
  # Operators leave conditions out, say Unknown, and add types of their own.
  - metadata: {name: insights}
    spec: {}
    status:
      conditions:
        - *available
        - {type: Disabled, status: "True", lastTransitionTime: *then}
        - {type: Upgradeable, status: Unknown, reason: NoData, lastTransitionTime: *then}
machineconfigpools:
  - metadata:
      name: master
      labels: {operator.machineconfiguration.openshift.io/required-for-upgrade: ""}
    spec:
      paused: false
      configuration: {name: rendered-master-1}
      nodeSelector: {matchLabels: {node-role.kubernetes.io/master: ""}}
    status:
      observedGeneration: 1
      configuration: {name: rendered-master-1}
      machineCount: 1
      updatedMachineCount: 1
      degradedMachineCount: 0
      conditions: &updated
        - {type: Updated, status: "True", reason: "", message: "", lastTransitionTime: *then}
        - *sound
  - metadata: {name: worker}
    spec:
      paused: false
      configuration: {name: rendered-worker-1}
      nodeSelector: {matchLabels: {node-role.kubernetes.io/worker: ""}}
    status:
      observedGeneration: 1
      configuration: {name: rendered-worker-1}
      machineCount: 1
      updatedMachineCount: 1
      degradedMachineCount: 0
      conditions: *updated
nodes:
  - metadata:
      name: control-0
      labels: {node-role.kubernetes.io/master: "", node.openshift.io/os_id: rhcos}
      annotations:
        machineconfiguration.openshift.io/state: Done
        machineconfiguration.openshift.io/currentConfig: rendered-master-1
        machineconfiguration.openshift.io/desiredConfig: rendered-master-1
    spec: {taints: [{key: node-role.kubernetes.io/master, effect: NoSchedule}]}
    status: &ready
      nodeInfo: {kubeletVersion: v1.28.11+0000000, osImage: Red Hat Enterprise Linux CoreOS 415.92}
      conditions:
        - {type: DiskPressure, status: "False", lastTransitionTime: *then}
        - {type: Ready, status: "True", reason: KubeletReady, lastTransitionTime: *then}
  - metadata:
      name: compute-0
      labels: {node-role.kubernetes.io/worker: "", node.openshift.io/os_id: rhcos}
    spec: {}
    status: *ready
