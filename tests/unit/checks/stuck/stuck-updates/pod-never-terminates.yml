---
source: https://github.com/openshift/managed-upgrade-operator/pull/212
story: "A worker's drain waits for hours on an evicted pod that never finishes terminating, though it\
  \ has no budget and no finalizer. The source describes this kind of stall in managed updates, not one\
  \ cluster."
names:
  - transcoder-58f6d9c7b4-n5xlq
  - app-b
versions:
  - 4.14.31
  - 4.14.35
  - 4.14.35
objects:
  clusterversions:
    - metadata: {name: version, generation: 5}
      spec:
        channel: stable-4.14
        desiredUpdate: {version: 4.14.35, image: 'lab.invalid/release@sha256:ec7de1ca'}
      status:
        observedGeneration: 5
        desired: {version: 4.14.35, image: 'lab.invalid/release@sha256:ec7de1ca'}
        history:
          - state: Partial
            version: 4.14.35
            image: lab.invalid/release@sha256:ec7de1ca
            startedTime: '2026-01-15T07:40:00Z'
          - state: Completed
            version: 4.14.31
            image: lab.invalid/release@sha256:d8ee82c8
            startedTime: '2025-12-02T08:10:00Z'
        conditions:
          - type: RetrievedUpdates
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
          - type: Available
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            message: Done applying 4.14.31
          - type: ReleaseAccepted
            status: 'True'
            lastTransitionTime: '2026-01-15T07:40:00Z'
            reason: PayloadLoaded
            message: Payload loaded version="4.14.35" image="lab.invalid/release@sha256:ec7de1ca"
          - type: Failing
            status: 'True'
            lastTransitionTime: '2026-01-15T10:50:00Z'
            reason: ClusterOperatorDegraded
            message: Cluster operator machine-config is degraded
          - type: Progressing
            status: 'True'
            lastTransitionTime: '2026-01-15T07:40:00Z'
            reason: ClusterOperatorDegraded
            message: 'Unable to apply 4.14.35: wait has exceeded 40 minutes for these operators: machine-config'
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
            message: Working towards 4.14.35
          - type: Degraded
            status: 'True'
            lastTransitionTime: '2026-01-15T10:10:00Z'
            reason: RequiredPoolsFailed
            message: "Unable to apply 4.14.35: error during syncRequiredMachineConfigPools: [context deadline\
              \ exceeded, error MachineConfigPool worker is not ready, retrying. Status: (pool degraded:\
              \ true total: 2, ready 1, updated: 1, unavailable: 1)]"
        versions:
          - {name: operator, version: 4.14.31}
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
          machineconfiguration.openshift.io/currentConfig: rendered-master-e74814daf906272b5cb96f3f14ae7d65
          machineconfiguration.openshift.io/desiredConfig: rendered-master-e74814daf906272b5cb96f3f14ae7d65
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
          machineconfiguration.openshift.io/currentConfig: rendered-master-e74814daf906272b5cb96f3f14ae7d65
          machineconfiguration.openshift.io/desiredConfig: rendered-master-e74814daf906272b5cb96f3f14ae7d65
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
          machineconfiguration.openshift.io/currentConfig: rendered-master-e74814daf906272b5cb96f3f14ae7d65
          machineconfiguration.openshift.io/desiredConfig: rendered-master-e74814daf906272b5cb96f3f14ae7d65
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
          machineconfiguration.openshift.io/currentConfig: rendered-worker-7b1a61fbada1b37c25068841ee7088d4
          machineconfiguration.openshift.io/desiredConfig: rendered-worker-7b1a61fbada1b37c25068841ee7088d4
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
          machineconfiguration.openshift.io/currentConfig: rendered-worker-b032494e5b83e6502eba2764d9cee9e7
          machineconfiguration.openshift.io/desiredConfig: rendered-worker-7b1a61fbada1b37c25068841ee7088d4
          machineconfiguration.openshift.io/state: Degraded
          machineconfiguration.openshift.io/reason: "failed to drain node: app-b after 1 hour. Please\
            \ see machine-config-controller logs for more information"
          machineconfiguration.openshift.io/desiredDrain: drain-rendered-worker-7b1a61fbada1b37c25068841ee7088d4
          machineconfiguration.openshift.io/lastAppliedDrain: uncordon-rendered-worker-b032494e5b83e6502eba2764d9cee9e7
      spec:
        unschedulable: true
        taints:
          - {key: node.kubernetes.io/unschedulable, effect: NoSchedule}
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
        configuration: {name: rendered-master-e74814daf906272b5cb96f3f14ae7d65}
        machineConfigSelector: {matchLabels: {machineconfiguration.openshift.io/role: master}}
        nodeSelector: {matchLabels: {node-role.kubernetes.io/master: ''}}
      status:
        observedGeneration: 7
        configuration: {name: rendered-master-e74814daf906272b5cb96f3f14ae7d65}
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
        configuration: {name: rendered-worker-7b1a61fbada1b37c25068841ee7088d4}
        machineConfigSelector: {matchLabels: {machineconfiguration.openshift.io/role: worker}}
        nodeSelector: {matchLabels: {node-role.kubernetes.io/worker: ''}}
      status:
        observedGeneration: 7
        configuration: {name: rendered-worker-b032494e5b83e6502eba2764d9cee9e7}
        machineCount: 2
        readyMachineCount: 1
        updatedMachineCount: 1
        unavailableMachineCount: 1
        degradedMachineCount: 1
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
            message: All nodes are updating to rendered-worker-7b1a61fbada1b37c25068841ee7088d4
          - type: NodeDegraded
            status: 'True'
            lastTransitionTime: '2026-01-15T10:05:00Z'
            reason: 1 nodes are reporting degraded status on sync
            message: "Node app-b is reporting: \"failed to drain node: app-b after 1 hour. Please see\
              \ machine-config-controller logs for more information\""
          - type: Degraded
            status: 'True'
            lastTransitionTime: '2026-01-15T10:05:00Z'
  pods:
    - metadata:
        name: transcoder-58f6d9c7b4-n5xlq
        namespace: media
        creationTimestamp: '2025-12-02T09:30:00Z'
        labels: {app: transcoder}
        ownerReferences:
          - {kind: ReplicaSet, name: transcoder-58f6d9c7b4}
        deletionTimestamp: '2026-01-15T09:05:30Z'
        deletionGracePeriodSeconds: 30
      spec:
        nodeName: app-b
        containers:
          - name: transcoder
            image: registry.example.com/media/transcoder:12
        terminationGracePeriodSeconds: 30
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
          - type: DisruptionTarget
            status: 'True'
            lastTransitionTime: '2026-01-15T09:05:00Z'
            reason: EvictionByEvictionAPI
            message: 'Eviction API: evicting'
        containerStatuses:
          - name: transcoder
            ready: true
            restartCount: 0
            state: {running: {startedAt: '2025-12-02T09:30:00Z'}}
    - metadata:
        name: machine-config-controller-7b64f9c8d5-g2rwt
        namespace: openshift-machine-config-operator
        creationTimestamp: '2026-01-15T09:01:00Z'
        labels: {k8s-app: machine-config-controller}
        ownerReferences:
          - {kind: ReplicaSet, name: machine-config-controller-7b64f9c8d5}
      spec:
        nodeName: cp-a
        containers:
          - name: machine-config-controller
            image: lab.invalid/release@sha256:e5c166b1
      status:
        phase: Running
        startTime: '2026-01-15T09:01:00Z'
        conditions:
          - type: PodScheduled
            status: 'True'
            lastTransitionTime: '2026-01-15T09:01:00Z'
          - type: Ready
            status: 'True'
            lastTransitionTime: '2026-01-15T09:01:00Z'
        containerStatuses:
          - name: machine-config-controller
            ready: true
            restartCount: 0
            state: {running: {startedAt: '2026-01-15T09:01:00Z'}}
    - metadata:
        name: node-resolver-d8sk4
        namespace: openshift-dns
        creationTimestamp: '2026-01-15T08:40:00Z'
        ownerReferences:
          - {kind: DaemonSet, name: node-resolver}
      spec:
        nodeName: app-b
        containers:
          - name: dns-node-resolver
            image: lab.invalid/release@sha256:c789a855
      status:
        phase: Running
        startTime: '2026-01-15T08:40:00Z'
        conditions:
          - type: PodScheduled
            status: 'True'
            lastTransitionTime: '2026-01-15T08:40:00Z'
          - type: Ready
            status: 'True'
            lastTransitionTime: '2026-01-15T08:40:00Z'
        containerStatuses:
          - name: dns-node-resolver
            ready: true
            restartCount: 0
            state: {running: {startedAt: '2026-01-15T08:40:00Z'}}
    - metadata:
        name: storefront-7d5c8b96f4-w2hjp
        namespace: shop
        creationTimestamp: '2026-01-15T09:02:00Z'
        labels: {app: storefront}
        ownerReferences:
          - {kind: ReplicaSet, name: storefront-7d5c8b96f4}
      spec:
        nodeName: app-a
        containers:
          - {name: web, image: 'registry.example.com/shop/web:8'}
      status:
        phase: Running
        startTime: '2026-01-15T09:02:00Z'
        conditions:
          - type: PodScheduled
            status: 'True'
            lastTransitionTime: '2026-01-15T09:02:00Z'
          - type: Ready
            status: 'True'
            lastTransitionTime: '2026-01-15T09:02:00Z'
        containerStatuses:
          - name: web
            ready: true
            restartCount: 0
            state: {running: {startedAt: '2026-01-15T09:02:00Z'}}
  poddisruptionbudgets:
    - metadata: {name: storefront, namespace: shop, generation: 1}
      spec: {maxUnavailable: 1, selector: {matchLabels: {app: storefront}}}
      status:
        observedGeneration: 1
        currentHealthy: 1
        desiredHealthy: 0
        expectedPods: 1
        disruptionsAllowed: 1
  configmaps:
    - metadata: {name: bootstrap, namespace: kube-system}
      data: {status: complete}
logs:
  machine-config-controller-7b64f9c8d5-g2rwt:
    current: "I0115 11:55:02.310447       1 drain_controller.go:173] node app-b: initiating drain\nI0115\
      \ 11:55:03.902118       1 drain_controller.go:144] evicting pod media/transcoder-58f6d9c7b4-n5xlq\n\
      I0115 11:56:33.915730       1 drain_controller.go:173] node app-b: Drain has been failing for more\
      \ than 10 minutes. Waiting 5 minutes then retrying. Error message from drain: error when waiting\
      \ for pod \"transcoder-58f6d9c7b4-n5xlq\" in namespace \"media\" to terminate: global timeout reached:\
      \ 1m30s\nI0115 11:56:39.004561       1 status.go:126] Degraded Machine: app-b and Degraded Reason:\
      \ failed to drain node: app-b after 1 hour. Please see machine-config-controller logs for more information\n"
    previous: ''
