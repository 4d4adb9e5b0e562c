---
source: https://github.com/openshift/machine-config-operator/issues/2635
story: "The workers' old rendered MachineConfig was deleted while the pool was rolling, and the nodes\
  \ still on it cannot go on. The report is of a pool's rollout; setting it in a release update is this\
  \ case's own."
names:
  - rendered-worker-691be52faf23b7723495686c74d3abda
  - not found
versions:
  - 4.7.0-0.okd-2021-06-04-191031
  - 4.7.0-0.okd-2021-06-19-191547
  - 4.7.0-0.okd-2021-06-19-191547
objects:
  clusterversions:
    - metadata: {name: version, generation: 5}
      spec:
        channel: stable-4
        desiredUpdate:
          version: 4.7.0-0.okd-2021-06-19-191547
          image: lab.invalid/release@sha256:683a3597
      status:
        observedGeneration: 5
        desired:
          version: 4.7.0-0.okd-2021-06-19-191547
          image: lab.invalid/release@sha256:683a3597
        history:
          - state: Partial
            version: 4.7.0-0.okd-2021-06-19-191547
            image: lab.invalid/release@sha256:683a3597
            startedTime: '2026-01-15T07:40:00Z'
          - state: Completed
            version: 4.7.0-0.okd-2021-06-04-191031
            image: lab.invalid/release@sha256:6010c226
            startedTime: '2025-12-02T08:10:00Z'
        conditions:
          - type: RetrievedUpdates
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
          - type: Available
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            message: Done applying 4.7.0-0.okd-2021-06-04-191031
          - type: Failing
            status: 'True'
            lastTransitionTime: '2026-01-15T10:20:00Z'
            reason: ClusterOperatorDegraded
            message: Cluster operator machine-config is degraded
          - type: Progressing
            status: 'True'
            lastTransitionTime: '2026-01-15T07:40:00Z'
            reason: ClusterOperatorDegraded
            message: "Unable to apply 4.7.0-0.okd-2021-06-19-191547: the cluster operator machine-config\
              \ is degraded"
  clusteroperators:
    - metadata: {name: machine-config}
      status:
        conditions:
          - type: Available
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            reason: AsExpected
          - type: Progressing
            status: 'True'
            lastTransitionTime: '2026-01-15T08:48:00Z'
            message: Working towards 4.7.0-0.okd-2021-06-19-191547
          - type: Degraded
            status: 'True'
            lastTransitionTime: '2026-01-15T10:15:00Z'
            reason: RequiredPoolsFailed
            message: "Unable to apply 4.7.0-0.okd-2021-06-19-191547: timed out waiting for the condition\
              \ during syncRequiredMachineConfigPools: error pool worker is not ready, retrying. Status:\
              \ (pool degraded: true total: 3, ready 1, updated: 1, unavailable: 1)"
        versions:
          - {name: operator, version: 4.7.0-0.okd-2021-06-04-191031}
        relatedObjects:
          - group: ''
            resource: namespaces
            name: openshift-machine-config-operator
          - group: machineconfiguration.openshift.io
            resource: machineconfigpools
            name: ''
  api_nodes:
    - metadata:
        name: cp-a
        labels:
          kubernetes.io/hostname: cp-a
          kubernetes.io/os: linux
          node-role.kubernetes.io/master: ''
        annotations:
          machineconfiguration.openshift.io/currentConfig: rendered-master-f301a6015069675a0d72416d0ae13387
          machineconfiguration.openshift.io/desiredConfig: rendered-master-f301a6015069675a0d72416d0ae13387
          machineconfiguration.openshift.io/state: Done
          machineconfiguration.openshift.io/reason: ''
      spec:
        taints:
          - {key: node-role.kubernetes.io/master, effect: NoSchedule}
      status:
        conditions:
          - type: Ready
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            reason: KubeletReady
    - metadata:
        name: cp-b
        labels:
          kubernetes.io/hostname: cp-b
          kubernetes.io/os: linux
          node-role.kubernetes.io/master: ''
        annotations:
          machineconfiguration.openshift.io/currentConfig: rendered-master-f301a6015069675a0d72416d0ae13387
          machineconfiguration.openshift.io/desiredConfig: rendered-master-f301a6015069675a0d72416d0ae13387
          machineconfiguration.openshift.io/state: Done
          machineconfiguration.openshift.io/reason: ''
      spec:
        taints:
          - {key: node-role.kubernetes.io/master, effect: NoSchedule}
      status:
        conditions:
          - type: Ready
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            reason: KubeletReady
    - metadata:
        name: cp-c
        labels:
          kubernetes.io/hostname: cp-c
          kubernetes.io/os: linux
          node-role.kubernetes.io/master: ''
        annotations:
          machineconfiguration.openshift.io/currentConfig: rendered-master-f301a6015069675a0d72416d0ae13387
          machineconfiguration.openshift.io/desiredConfig: rendered-master-f301a6015069675a0d72416d0ae13387
          machineconfiguration.openshift.io/state: Done
          machineconfiguration.openshift.io/reason: ''
      spec:
        taints:
          - {key: node-role.kubernetes.io/master, effect: NoSchedule}
      status:
        conditions:
          - type: Ready
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            reason: KubeletReady
    - metadata:
        name: app-a
        labels:
          kubernetes.io/hostname: app-a
          kubernetes.io/os: linux
          node-role.kubernetes.io/worker: ''
        annotations:
          machineconfiguration.openshift.io/currentConfig: rendered-worker-98ee88b8d103cf2ce0f721a424febd5b
          machineconfiguration.openshift.io/desiredConfig: rendered-worker-98ee88b8d103cf2ce0f721a424febd5b
          machineconfiguration.openshift.io/state: Done
          machineconfiguration.openshift.io/reason: ''
      status:
        conditions:
          - type: Ready
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            reason: KubeletReady
    - metadata:
        name: app-b
        labels:
          kubernetes.io/hostname: app-b
          kubernetes.io/os: linux
          node-role.kubernetes.io/worker: ''
        annotations:
          machineconfiguration.openshift.io/currentConfig: rendered-worker-691be52faf23b7723495686c74d3abda
          machineconfiguration.openshift.io/desiredConfig: rendered-worker-98ee88b8d103cf2ce0f721a424febd5b
          machineconfiguration.openshift.io/state: Degraded
          machineconfiguration.openshift.io/reason: "machineconfig.machineconfiguration.openshift.io \"\
            rendered-worker-691be52faf23b7723495686c74d3abda\" not found"
      status:
        conditions:
          - type: Ready
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            reason: KubeletReady
    - metadata:
        name: app-c
        labels:
          kubernetes.io/hostname: app-c
          kubernetes.io/os: linux
          node-role.kubernetes.io/worker: ''
        annotations:
          machineconfiguration.openshift.io/currentConfig: rendered-worker-691be52faf23b7723495686c74d3abda
          machineconfiguration.openshift.io/desiredConfig: rendered-worker-691be52faf23b7723495686c74d3abda
          machineconfiguration.openshift.io/state: Degraded
          machineconfiguration.openshift.io/reason: "machineconfig.machineconfiguration.openshift.io \"\
            rendered-worker-691be52faf23b7723495686c74d3abda\" not found"
      status:
        conditions:
          - type: Ready
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            reason: KubeletReady
  machineconfigpools:
    - metadata:
        name: master
        generation: 7
        labels: {pools.operator.machineconfiguration.openshift.io/master: ''}
      spec:
        paused: false
        configuration: {name: rendered-master-f301a6015069675a0d72416d0ae13387}
        machineConfigSelector: {matchLabels: {machineconfiguration.openshift.io/role: master}}
        nodeSelector: {matchLabels: {node-role.kubernetes.io/master: ''}}
      status:
        observedGeneration: 7
        configuration: {name: rendered-master-f301a6015069675a0d72416d0ae13387}
        machineCount: 3
        readyMachineCount: 3
        updatedMachineCount: 3
        unavailableMachineCount: 0
        degradedMachineCount: 0
        conditions:
          - type: RenderDegraded
            status: 'False'
            lastTransitionTime: '2025-12-02T09:30:00Z'
          - type: Updated
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
          - type: Updating
            status: 'False'
            lastTransitionTime: '2025-12-02T09:30:00Z'
          - type: NodeDegraded
            status: 'False'
            lastTransitionTime: '2025-12-02T09:30:00Z'
          - type: Degraded
            status: 'False'
            lastTransitionTime: '2025-12-02T09:30:00Z'
    - metadata:
        name: worker
        generation: 7
        labels: {pools.operator.machineconfiguration.openshift.io/worker: ''}
      spec:
        paused: false
        configuration: {name: rendered-worker-98ee88b8d103cf2ce0f721a424febd5b}
        machineConfigSelector: {matchLabels: {machineconfiguration.openshift.io/role: worker}}
        nodeSelector: {matchLabels: {node-role.kubernetes.io/worker: ''}}
      status:
        observedGeneration: 7
        configuration: {name: rendered-worker-691be52faf23b7723495686c74d3abda}
        machineCount: 3
        readyMachineCount: 1
        updatedMachineCount: 1
        unavailableMachineCount: 1
        degradedMachineCount: 2
        conditions:
          - type: RenderDegraded
            status: 'False'
            lastTransitionTime: '2025-12-02T09:30:00Z'
          - type: Updated
            status: 'False'
            lastTransitionTime: '2026-01-15T08:55:00Z'
          - type: Updating
            status: 'True'
            lastTransitionTime: '2026-01-15T08:55:00Z'
            message: All nodes are updating to rendered-worker-98ee88b8d103cf2ce0f721a424febd5b
          - type: NodeDegraded
            status: 'True'
            lastTransitionTime: '2026-01-15T10:05:00Z'
            reason: 2 nodes are reporting degraded status on sync
            message: "Node app-b is reporting: \"machineconfig.machineconfiguration.openshift.io \\\"\
              rendered-worker-691be52faf23b7723495686c74d3abda\\\" not found\", Node app-c is reporting:\
              \ \"machineconfig.machineconfiguration.openshift.io \\\"rendered-worker-691be52faf23b7723495686c74d3abda\\\
              \" not found\""
          - type: Degraded
            status: 'True'
            lastTransitionTime: '2026-01-15T10:05:00Z'
  machineconfigs:
    - metadata:
        name: rendered-master-f301a6015069675a0d72416d0ae13387
        ownerReferences:
          - {kind: MachineConfigPool, name: master}
      spec:
        osImageURL: lab.invalid/release@sha256:4e808345
        config: {ignition: {version: 3.1.0}}
    - metadata:
        name: rendered-worker-98ee88b8d103cf2ce0f721a424febd5b
        ownerReferences:
          - {kind: MachineConfigPool, name: worker}
      spec:
        osImageURL: lab.invalid/release@sha256:4e808345
        config: {ignition: {version: 3.1.0}}
  pods:
    - metadata:
        name: downloads-6c9d7b5f48-r8kxn
        namespace: openshift-console
        creationTimestamp: '2025-12-02T09:30:00Z'
        ownerReferences:
          - {kind: ReplicaSet, name: downloads-6c9d7b5f48}
      spec:
        nodeName: app-a
        containers:
          - name: download-server
            image: lab.invalid/release@sha256:d0ca3436
      status:
        phase: Running
        startTime: '2025-12-02T09:30:00Z'
        conditions:
          - type: PodScheduled
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
          - type: Ready
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
        containerStatuses:
          - name: download-server
            ready: true
            restartCount: 0
            state: {running: {startedAt: '2025-12-02T09:30:00Z'}}
  events:
    - metadata:
        name: downloads-6c9d7b5f48-r8kxn.188a736fe6a5b94f
        namespace: openshift-console
      type: Warning
      reason: Unhealthy
      message: 'Readiness probe failed: context deadline exceeded'
      involvedObject:
        kind: Pod
        namespace: openshift-console
        name: downloads-6c9d7b5f48-r8kxn
      source: {component: kubelet}
      count: 2
      firstTimestamp: '2026-01-15T11:21:00Z'
      lastTimestamp: '2026-01-15T11:22:00Z'
  configmaps:
    - metadata: {name: bootstrap, namespace: kube-system}
      data: {status: complete}
