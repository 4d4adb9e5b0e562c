---
source: https://github.com/openshift/cluster-network-operator/pull/1392
story: "On a single node, the network operator's new pod needs the host port that its old pod keeps until\
  \ the new one is ready."
names:
  - network-operator-c4449b4649-5sxbr
  - free ports
versions:
  - 4.10.9
  - 4.11.0-rc.0
  - 4.11.0-rc.0
objects:
  clusterversions:
    - metadata: {name: version, generation: 5}
      spec:
        channel: candidate-4.11
        desiredUpdate: {version: 4.11.0-rc.0, image: 'lab.invalid/release@sha256:afa35c3d'}
      status:
        observedGeneration: 5
        desired: {version: 4.11.0-rc.0, image: 'lab.invalid/release@sha256:afa35c3d'}
        history:
          - state: Partial
            version: 4.11.0-rc.0
            image: lab.invalid/release@sha256:afa35c3d
            startedTime: '2026-01-15T07:40:00Z'
          - state: Completed
            version: 4.10.9
            image: lab.invalid/release@sha256:d8abf3b6
            startedTime: '2025-12-02T08:10:00Z'
        conditions:
          - type: RetrievedUpdates
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
          - type: Available
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            message: Done applying 4.10.9
          - type: ReleaseAccepted
            status: 'True'
            lastTransitionTime: '2026-01-15T07:40:00Z'
            reason: PayloadLoaded
            message: Payload loaded version="4.11.0-rc.0" image="lab.invalid/release@sha256:afa35c3d"
          - type: Failing
            status: 'True'
            lastTransitionTime: '2026-01-15T08:50:00Z'
            reason: WorkloadNotProgressing
            message: "deployment openshift-network-operator/network-operator is Progressing=False: ProgressDeadlineExceeded:\
              \ ReplicaSet \"network-operator-c4449b4649\" has timed out progressing."
          - type: Progressing
            status: 'True'
            lastTransitionTime: '2026-01-15T07:40:00Z'
            reason: WorkloadNotProgressing
            message: "Unable to apply 4.11.0-rc.0: the workload openshift-network-operator/network-operator\
              \ cannot roll out"
  clusteroperators:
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
          - {name: operator, version: 4.10.9}
        relatedObjects:
          - group: ''
            resource: namespaces
            name: openshift-network-operator
          - {group: '', resource: namespaces, name: openshift-multus}
          - group: ''
            resource: namespaces
            name: openshift-ovn-kubernetes
    - metadata: {name: dns}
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
          - {name: operator, version: 4.10.9}
        relatedObjects:
          - {group: '', resource: namespaces, name: openshift-dns-operator}
          - {group: '', resource: namespaces, name: openshift-dns}
    - metadata: {name: console}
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
          - {name: operator, version: 4.11.0-rc.0}
        relatedObjects:
          - {group: '', resource: namespaces, name: openshift-console}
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
          - {name: operator, version: 4.10.9}
        relatedObjects:
          - group: ''
            resource: namespaces
            name: openshift-machine-config-operator
          - group: machineconfiguration.openshift.io
            resource: machineconfigpools
            name: ''
  api_nodes:
    - metadata:
        name: edge-1
        labels:
          kubernetes.io/hostname: edge-1
          kubernetes.io/os: linux
          node-role.kubernetes.io/master: ''
          node-role.kubernetes.io/worker: ''
        annotations:
          machineconfiguration.openshift.io/currentConfig: rendered-master-0e5186708d68d1fd1659a34763f45267
          machineconfiguration.openshift.io/desiredConfig: rendered-master-0e5186708d68d1fd1659a34763f45267
          machineconfiguration.openshift.io/state: Done
          machineconfiguration.openshift.io/reason: ''
          machineconfiguration.openshift.io/controlPlaneTopology: SingleReplica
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
        configuration: {name: rendered-master-0e5186708d68d1fd1659a34763f45267}
        machineConfigSelector: {matchLabels: {machineconfiguration.openshift.io/role: master}}
        nodeSelector: {matchLabels: {node-role.kubernetes.io/master: ''}}
      status:
        observedGeneration: 7
        configuration: {name: rendered-master-0e5186708d68d1fd1659a34763f45267}
        machineCount: 1
        readyMachineCount: 1
        updatedMachineCount: 1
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
      status:
        platform: None
        controlPlaneTopology: SingleReplica
        infrastructureTopology: SingleReplica
  deployments:
    - metadata:
        name: network-operator
        namespace: openshift-network-operator
        generation: 4
        annotations: {deployment.kubernetes.io/revision: '4'}
      spec:
        replicas: 1
        selector: {matchLabels: {app: network-operator}}
        strategy:
          type: RollingUpdate
          rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
        template:
          metadata: {labels: {app: network-operator}}
          spec:
            containers:
              - name: network-operator
                image: lab.invalid/release@sha256:104079e4
                ports:
                  - name: cno
                    containerPort: 9104
                    hostPort: 9104
                    protocol: TCP
      status:
        observedGeneration: 4
        replicas: 2
        updatedReplicas: 1
        unavailableReplicas: 1
        readyReplicas: 1
        availableReplicas: 1
        conditions:
          - type: Available
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            reason: MinimumReplicasAvailable
          - type: Progressing
            status: 'False'
            lastTransitionTime: '2026-01-15T08:41:00Z'
            reason: ProgressDeadlineExceeded
            message: ReplicaSet "network-operator-c4449b4649" has timed out progressing.
  replicasets:
    - metadata:
        name: network-operator-8657988dc5
        namespace: openshift-network-operator
        creationTimestamp: '2025-12-02T09:30:00Z'
        annotations: {deployment.kubernetes.io/revision: '3'}
        ownerReferences:
          - {kind: Deployment, name: network-operator}
      spec:
        replicas: 1
        selector:
          matchLabels: {app: network-operator, pod-template-hash: 8657988dc5}
        template:
          metadata: {labels: {app: network-operator, pod-template-hash: 8657988dc5}}
          spec:
            containers:
              - name: network-operator
                image: lab.invalid/release@sha256:aac71b6b
      status: {replicas: 1, readyReplicas: 1, availableReplicas: 1}
    - metadata:
        name: network-operator-c4449b4649
        namespace: openshift-network-operator
        creationTimestamp: '2026-01-15T08:31:00Z'
        annotations: {deployment.kubernetes.io/revision: '4'}
        ownerReferences:
          - {kind: Deployment, name: network-operator}
      spec:
        replicas: 1
        selector:
          matchLabels: {app: network-operator, pod-template-hash: c4449b4649}
        template:
          metadata: {labels: {app: network-operator, pod-template-hash: c4449b4649}}
          spec:
            containers:
              - name: network-operator
                image: lab.invalid/release@sha256:104079e4
      status: {replicas: 1}
  pods:
    - metadata:
        name: network-operator-8657988dc5-g7ff6
        namespace: openshift-network-operator
        creationTimestamp: '2025-12-02T09:30:00Z'
        labels: {app: network-operator, pod-template-hash: 8657988dc5}
        ownerReferences:
          - {kind: ReplicaSet, name: network-operator-8657988dc5}
      spec:
        nodeName: edge-1
        containers:
          - name: network-operator
            image: lab.invalid/release@sha256:aac71b6b
            ports:
              - name: cno
                containerPort: 9104
                hostPort: 9104
                protocol: TCP
        hostNetwork: true
        nodeSelector: {node-role.kubernetes.io/master: ''}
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
          - name: network-operator
            ready: true
            restartCount: 0
            state: {running: {startedAt: '2025-12-02T09:30:00Z'}}
    - metadata:
        name: network-operator-c4449b4649-5sxbr
        namespace: openshift-network-operator
        creationTimestamp: '2026-01-15T08:31:00Z'
        labels: {app: network-operator, pod-template-hash: c4449b4649}
        ownerReferences:
          - {kind: ReplicaSet, name: network-operator-c4449b4649}
      spec:
        containers:
          - name: network-operator
            image: lab.invalid/release@sha256:104079e4
            ports:
              - name: cno
                containerPort: 9104
                hostPort: 9104
                protocol: TCP
        hostNetwork: true
        nodeSelector: {node-role.kubernetes.io/master: ''}
      status:
        phase: Pending
        conditions:
          - type: PodScheduled
            status: 'False'
            lastTransitionTime: '2026-01-15T08:31:00Z'
            reason: Unschedulable
            message: '0/1 nodes are available: 1 node(s) didn''t have free ports for the requested pod
              ports.'
    - metadata:
        name: downloads-6c9d7b5f48-r8kxn
        namespace: openshift-console
        creationTimestamp: '2025-12-02T09:30:00Z'
        ownerReferences:
          - {kind: ReplicaSet, name: downloads-6c9d7b5f48}
      spec:
        nodeName: edge-1
        containers:
          - name: download-server
            image: lab.invalid/release@sha256:a65a34ab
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
        name: network-operator-c4449b4649-5sxbr.188adaacd158aacb
        namespace: openshift-network-operator
      type: Warning
      reason: FailedScheduling
      message: '0/1 nodes are available: 1 node(s) didn''t have free ports for the requested pod ports.'
      involvedObject:
        kind: Pod
        namespace: openshift-network-operator
        name: network-operator-c4449b4649-5sxbr
      source: {component: default-scheduler}
      count: 205
      firstTimestamp: '2026-01-15T08:31:00Z'
      lastTimestamp: '2026-01-15T11:58:00Z'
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
