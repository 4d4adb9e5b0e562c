---
source: https://github.com/okd-project/okd/issues/1492
story: "The new machine config operator panics as soon as it holds its lease, apparently because the bare-metal\
  \ Infrastructure status lists no API address. Its ClusterOperator still looks healthy at the old version."
names:
  - machine-config-operator-596cd9c894-hrvph
  - index out of range
versions:
  - 4.11.0-0.okd-2023-01-14-152430
  - 4.12.0-0.okd-2023-02-04-212953
  - 4.12.0-0.okd-2023-02-04-212953
objects:
  clusterversions:
    - metadata: {name: version, generation: 5}
      spec:
        channel: stable-4
        desiredUpdate:
          version: 4.12.0-0.okd-2023-02-04-212953
          image: lab.invalid/release@sha256:c8853074
      status:
        observedGeneration: 5
        desired:
          version: 4.12.0-0.okd-2023-02-04-212953
          image: lab.invalid/release@sha256:c8853074
        history:
          - state: Partial
            version: 4.12.0-0.okd-2023-02-04-212953
            image: lab.invalid/release@sha256:c8853074
            startedTime: '2026-01-15T07:40:00Z'
          - state: Completed
            version: 4.11.0-0.okd-2023-01-14-152430
            image: lab.invalid/release@sha256:0c4ea721
            startedTime: '2025-12-02T08:10:00Z'
        conditions:
          - type: RetrievedUpdates
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
          - type: Available
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            message: Done applying 4.11.0-0.okd-2023-01-14-152430
          - type: ReleaseAccepted
            status: 'True'
            lastTransitionTime: '2026-01-15T07:40:00Z'
            reason: PayloadLoaded
            message: "Payload loaded version=\"4.12.0-0.okd-2023-02-04-212953\" image=\"lab.invalid/release@sha256:c8853074\""
          - type: Failing
            status: 'False'
            lastTransitionTime: '2025-12-02T09:30:00Z'
          - type: Progressing
            status: 'True'
            lastTransitionTime: '2026-01-15T07:40:00Z'
            reason: ClusterOperatorUpdating
            message: "Working towards 4.12.0-0.okd-2023-02-04-212953: 714 of 836 done (85% complete),\
              \ waiting on machine-config"
  clusteroperators:
    - metadata: {name: machine-config}
      status:
        conditions:
          - type: Available
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            reason: AsExpected
          - type: Progressing
            status: 'False'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            reason: AsExpected
          - type: Degraded
            status: 'False'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            reason: AsExpected
        versions:
          - {name: operator, version: 4.11.0-0.okd-2023-01-14-152430}
        relatedObjects:
          - group: ''
            resource: namespaces
            name: openshift-machine-config-operator
          - group: machineconfiguration.openshift.io
            resource: machineconfigpools
            name: ''
    - metadata: {name: network}
      status:
        conditions:
          - type: Available
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            reason: AsExpected
          - type: Progressing
            status: 'False'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            reason: AsExpected
          - type: Degraded
            status: 'False'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            reason: AsExpected
        versions:
          - {name: operator, version: 4.12.0-0.okd-2023-02-04-212953}
        relatedObjects:
          - group: ''
            resource: namespaces
            name: openshift-network-operator
  api_nodes:
    - metadata:
        name: cp-a
        labels:
          kubernetes.io/hostname: cp-a
          kubernetes.io/os: linux
          node-role.kubernetes.io/master: ''
        annotations:
          machineconfiguration.openshift.io/currentConfig: rendered-master-43c10b623046e4f92d46177b20249d3b
          machineconfiguration.openshift.io/desiredConfig: rendered-master-43c10b623046e4f92d46177b20249d3b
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
          machineconfiguration.openshift.io/currentConfig: rendered-master-43c10b623046e4f92d46177b20249d3b
          machineconfiguration.openshift.io/desiredConfig: rendered-master-43c10b623046e4f92d46177b20249d3b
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
          machineconfiguration.openshift.io/currentConfig: rendered-master-43c10b623046e4f92d46177b20249d3b
          machineconfiguration.openshift.io/desiredConfig: rendered-master-43c10b623046e4f92d46177b20249d3b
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
          machineconfiguration.openshift.io/currentConfig: rendered-worker-056683b96466a22b9821eea7866f7f5f
          machineconfiguration.openshift.io/desiredConfig: rendered-worker-056683b96466a22b9821eea7866f7f5f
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
          machineconfiguration.openshift.io/currentConfig: rendered-worker-056683b96466a22b9821eea7866f7f5f
          machineconfiguration.openshift.io/desiredConfig: rendered-worker-056683b96466a22b9821eea7866f7f5f
          machineconfiguration.openshift.io/state: Done
          machineconfiguration.openshift.io/reason: ''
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
        configuration: {name: rendered-master-43c10b623046e4f92d46177b20249d3b}
        machineConfigSelector: {matchLabels: {machineconfiguration.openshift.io/role: master}}
        nodeSelector: {matchLabels: {node-role.kubernetes.io/master: ''}}
      status:
        observedGeneration: 7
        configuration: {name: rendered-master-43c10b623046e4f92d46177b20249d3b}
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
  infrastructures:
    - metadata: {name: cluster}
      spec: {platformSpec: {type: BareMetal}}
      status:
        platform: BareMetal
        controlPlaneTopology: HighlyAvailable
        platformStatus: {type: BareMetal}
  deployments:
    - metadata:
        name: machine-config-operator
        namespace: openshift-machine-config-operator
        generation: 4
        annotations: {deployment.kubernetes.io/revision: '4'}
      spec:
        replicas: 1
        selector: {matchLabels: {app: machine-config-operator}}
        strategy:
          type: RollingUpdate
          rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
        template:
          metadata: {labels: {app: machine-config-operator}}
          spec:
            containers:
              - name: machine-config-operator
                image: lab.invalid/release@sha256:d705f703
      status:
        observedGeneration: 4
        replicas: 1
        updatedReplicas: 1
        unavailableReplicas: 1
        conditions:
          - type: Available
            status: 'False'
            lastTransitionTime: '2026-01-15T11:57:00Z'
            reason: MinimumReplicasUnavailable
            message: Deployment does not have minimum availability.
          - type: Progressing
            status: 'True'
            lastTransitionTime: '2026-01-15T08:48:00Z'
            reason: NewReplicaSetAvailable
            message: ReplicaSet "machine-config-operator-596cd9c894" has successfully progressed.
  replicasets:
    - metadata:
        name: machine-config-operator-596cd9c894
        namespace: openshift-machine-config-operator
        creationTimestamp: '2026-01-15T08:48:00Z'
        annotations: {deployment.kubernetes.io/revision: '4'}
        ownerReferences:
          - {kind: Deployment, name: machine-config-operator}
      spec:
        replicas: 1
        selector:
          matchLabels: {app: machine-config-operator, pod-template-hash: 596cd9c894}
        template:
          metadata:
            labels: {app: machine-config-operator, pod-template-hash: 596cd9c894}
          spec:
            containers:
              - name: machine-config-operator
                image: lab.invalid/release@sha256:d705f703
      status: {replicas: 1}
  pods:
    - metadata:
        name: machine-config-operator-596cd9c894-hrvph
        namespace: openshift-machine-config-operator
        creationTimestamp: '2026-01-15T08:48:00Z'
        labels: {app: machine-config-operator, pod-template-hash: 596cd9c894}
        ownerReferences:
          - {kind: ReplicaSet, name: machine-config-operator-596cd9c894}
      spec:
        nodeName: cp-b
        containers:
          - name: machine-config-operator
            image: lab.invalid/release@sha256:d705f703
      status:
        phase: Running
        startTime: '2026-01-15T08:48:00Z'
        conditions:
          - type: PodScheduled
            status: 'True'
            lastTransitionTime: '2026-01-15T08:48:00Z'
          - type: Ready
            status: 'False'
            lastTransitionTime: '2026-01-15T11:57:01Z'
            reason: ContainersNotReady
            message: 'containers with unready status: [machine-config-operator]'
        containerStatuses:
          - name: machine-config-operator
            ready: false
            restartCount: 27
            state:
              waiting:
                reason: CrashLoopBackOff
                message: back-off 5m0s restarting failed container=machine-config-operator
            lastState:
              terminated:
                exitCode: 2
                reason: Error
                startedAt: '2026-01-15T11:54:20Z'
                finishedAt: '2026-01-15T11:57:01Z'
    - metadata:
        name: retired-catalog-m4zq7
        namespace: openshift-marketplace
        creationTimestamp: '2025-12-20T10:00:00Z'
        ownerReferences:
          - {kind: CatalogSource, name: retired-catalog}
      spec:
        nodeName: app-b
        containers:
          - name: registry-server
            image: registry.example.com/retired/catalog:v2
      status:
        phase: Pending
        startTime: '2025-12-20T10:00:00Z'
        conditions:
          - type: PodScheduled
            status: 'True'
            lastTransitionTime: '2025-12-20T10:00:00Z'
          - type: Ready
            status: 'False'
            lastTransitionTime: '2025-12-20T10:00:00Z'
            reason: ContainersNotReady
            message: 'containers with unready status: [registry-server]'
        containerStatuses:
          - name: registry-server
            ready: false
            restartCount: 0
            state:
              waiting:
                reason: ImagePullBackOff
                message: Back-off pulling image "registry.example.com/retired/catalog:v2"
  events:
    - metadata:
        name: machine-config-operator-596cd9c894-hrvph.188a49ca6c6bccee
        namespace: openshift-machine-config-operator
      type: Warning
      reason: BackOff
      message: Back-off restarting failed container
      involvedObject:
        kind: Pod
        namespace: openshift-machine-config-operator
        name: machine-config-operator-596cd9c894-hrvph
      source: {component: kubelet}
      count: 520
      firstTimestamp: '2026-01-15T08:54:00Z'
      lastTimestamp: '2026-01-15T11:59:00Z'
    - metadata:
        name: retired-catalog-m4zq7.188a6cbdc23b2519
        namespace: openshift-marketplace
      type: Warning
      reason: Failed
      message: 'Failed to pull image "registry.example.com/retired/catalog:v2": manifest unknown'
      involvedObject:
        kind: Pod
        namespace: openshift-marketplace
        name: retired-catalog-m4zq7
      source: {component: kubelet}
      count: 7000
      firstTimestamp: '2025-12-20T10:00:10Z'
      lastTimestamp: '2026-01-15T11:58:00Z'
  configmaps:
    - metadata: {name: bootstrap, namespace: kube-system}
      data: {status: complete}
logs:
  machine-config-operator-596cd9c894-hrvph:
    current: "I0115 11:54:20.410233       1 start.go:47] Version: 4.12.0-0.okd-2023-02-04-212953\nI0115\
      \ 11:54:20.417902       1 leaderelection.go:248] attempting to acquire leader lease openshift-machine-config-operator/machine-config...\n\
      I0115 11:57:00.208114       1 leaderelection.go:258] successfully acquired lease openshift-machine-config-operator/machine-config\n\
      I0115 11:57:01.002871       1 operator.go:276] Starting MachineConfigOperator\nE0115 11:57:01.044519\
      \       1 runtime.go:79] Observed a panic: runtime.boundsError{x:0, y:0, signed:true, code:0x0}\
      \ (runtime error: index out of range [0] with length 0)\npanic: runtime error: index out of range\
      \ [0] with length 0 [recovered]\n\tpanic: runtime error: index out of range [0] with length 0\n\n\
      goroutine 244 [running]:\npkg/operator.(*Operator).syncRenderConfig(0xc000412000, 0x0)\n\tpkg/operator/sync.go:366\
      \ +0x1f4c\npkg/operator.(*Operator).syncAll(0xc000412000, {0xc001a3bc80, 0x6, 0x6})\n\tpkg/operator/sync.go:130\
      \ +0x2a5\npkg/operator.(*Operator).worker(...)\n\tpkg/operator/operator.go:305\ncreated by pkg/operator.(*Operator).Run\n\
      \tpkg/operator/operator.go:280 +0x7d1\n"
    previous: "I0115 11:54:20.410233       1 start.go:47] Version: 4.12.0-0.okd-2023-02-04-212953\nI0115\
      \ 11:54:20.417902       1 leaderelection.go:248] attempting to acquire leader lease openshift-machine-config-operator/machine-config...\n\
      I0115 11:57:00.208114       1 leaderelection.go:258] successfully acquired lease openshift-machine-config-operator/machine-config\n\
      I0115 11:57:01.002871       1 operator.go:276] Starting MachineConfigOperator\nE0115 11:57:01.044519\
      \       1 runtime.go:79] Observed a panic: runtime.boundsError{x:0, y:0, signed:true, code:0x0}\
      \ (runtime error: index out of range [0] with length 0)\npanic: runtime error: index out of range\
      \ [0] with length 0 [recovered]\n\tpanic: runtime error: index out of range [0] with length 0\n\n\
      goroutine 244 [running]:\npkg/operator.(*Operator).syncRenderConfig(0xc000412000, 0x0)\n\tpkg/operator/sync.go:366\
      \ +0x1f4c\npkg/operator.(*Operator).syncAll(0xc000412000, {0xc001a3bc80, 0x6, 0x6})\n\tpkg/operator/sync.go:130\
      \ +0x2a5\npkg/operator.(*Operator).worker(...)\n\tpkg/operator/operator.go:305\ncreated by pkg/operator.(*Operator).Run\n\
      \tpkg/operator/operator.go:280 +0x7d1\n"
