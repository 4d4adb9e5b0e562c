---
source: https://github.com/openshift/cluster-image-registry-operator/issues/456
story: "The registry's claim was deleted while the old pod still used it, and the new pod cannot be scheduled\
  \ with a claim that is going away."
names:
  - registry-blobs
  - being deleted
versions:
  - 4.2.12
  - 4.2.16
  - 4.2.16
objects:
  clusterversions:
    - metadata: {name: version, generation: 5}
      spec:
        channel: stable-4.2
        desiredUpdate: {version: 4.2.16, image: 'lab.invalid/release@sha256:cfa664d3'}
      status:
        observedGeneration: 5
        desired: {version: 4.2.16, image: 'lab.invalid/release@sha256:cfa664d3'}
        history:
          - state: Partial
            version: 4.2.16
            image: lab.invalid/release@sha256:cfa664d3
            startedTime: '2026-01-15T07:40:00Z'
          - state: Completed
            version: 4.2.12
            image: lab.invalid/release@sha256:3a3cb71d
            startedTime: '2025-12-02T08:10:00Z'
        conditions:
          - type: RetrievedUpdates
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
          - type: Available
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            message: Done applying 4.2.12
          - type: Failing
            status: 'True'
            lastTransitionTime: '2026-01-15T08:50:00Z'
            reason: ClusterOperatorNotAvailable
            message: Cluster operator image-registry is still updating
          - type: Progressing
            status: 'True'
            lastTransitionTime: '2026-01-15T07:40:00Z'
            reason: ClusterOperatorNotAvailable
            message: "Unable to apply 4.2.16: the cluster operator image-registry has not yet successfully\
              \ rolled out"
  clusteroperators:
    - metadata: {name: image-registry}
      status:
        conditions:
          - type: Available
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            reason: MinimumAvailability
            message: The registry has minimum availability
          - type: Progressing
            status: 'True'
            lastTransitionTime: '2026-01-15T08:15:00Z'
            reason: DeploymentNotCompleted
            message: The deployment has not completed
          - type: Degraded
            status: 'False'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            reason: AsExpected
        versions:
          - {name: operator, version: 4.2.12}
        relatedObjects:
          - group: ''
            resource: namespaces
            name: openshift-image-registry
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
          - {name: operator, version: 4.2.12}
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
          machineconfiguration.openshift.io/currentConfig: rendered-master-92f17044e59530d5beae0a9028b28cdf
          machineconfiguration.openshift.io/desiredConfig: rendered-master-92f17044e59530d5beae0a9028b28cdf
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
          machineconfiguration.openshift.io/currentConfig: rendered-master-92f17044e59530d5beae0a9028b28cdf
          machineconfiguration.openshift.io/desiredConfig: rendered-master-92f17044e59530d5beae0a9028b28cdf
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
          machineconfiguration.openshift.io/currentConfig: rendered-master-92f17044e59530d5beae0a9028b28cdf
          machineconfiguration.openshift.io/desiredConfig: rendered-master-92f17044e59530d5beae0a9028b28cdf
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
          machineconfiguration.openshift.io/currentConfig: rendered-worker-271538360f5a67fd92e69374cb5a6b1c
          machineconfiguration.openshift.io/desiredConfig: rendered-worker-271538360f5a67fd92e69374cb5a6b1c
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
          machineconfiguration.openshift.io/currentConfig: rendered-worker-271538360f5a67fd92e69374cb5a6b1c
          machineconfiguration.openshift.io/desiredConfig: rendered-worker-271538360f5a67fd92e69374cb5a6b1c
          machineconfiguration.openshift.io/state: Done
          machineconfiguration.openshift.io/reason: ''
      status:
        conditions:
          - type: Ready
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            reason: KubeletReady
  deployments:
    - metadata:
        name: image-registry
        namespace: openshift-image-registry
        generation: 4
        annotations: {deployment.kubernetes.io/revision: '4'}
      spec:
        replicas: 1
        selector: {matchLabels: {app: image-registry}}
        strategy:
          type: RollingUpdate
          rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
        template:
          metadata: {labels: {app: image-registry}}
          spec:
            containers:
              - {name: registry, image: 'lab.invalid/release@sha256:298b123b'}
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
            lastTransitionTime: '2026-01-15T08:25:00Z'
            reason: ProgressDeadlineExceeded
            message: ReplicaSet "image-registry-d888889568" has timed out progressing.
  replicasets:
    - metadata:
        name: image-registry-4997b6c976
        namespace: openshift-image-registry
        creationTimestamp: '2025-12-02T09:30:00Z'
        annotations: {deployment.kubernetes.io/revision: '3'}
        ownerReferences:
          - {kind: Deployment, name: image-registry}
      spec:
        replicas: 1
        selector:
          matchLabels: {app: image-registry, pod-template-hash: 4997b6c976}
        template:
          metadata: {labels: {app: image-registry, pod-template-hash: 4997b6c976}}
          spec:
            containers:
              - {name: registry, image: 'lab.invalid/release@sha256:c23146d2'}
      status: {replicas: 1, readyReplicas: 1, availableReplicas: 1}
    - metadata:
        name: image-registry-d888889568
        namespace: openshift-image-registry
        creationTimestamp: '2026-01-15T08:15:00Z'
        annotations: {deployment.kubernetes.io/revision: '4'}
        ownerReferences:
          - {kind: Deployment, name: image-registry}
      spec:
        replicas: 1
        selector:
          matchLabels: {app: image-registry, pod-template-hash: d888889568}
        template:
          metadata: {labels: {app: image-registry, pod-template-hash: d888889568}}
          spec:
            containers:
              - {name: registry, image: 'lab.invalid/release@sha256:298b123b'}
      status: {replicas: 1}
  pods:
    - metadata:
        name: image-registry-4997b6c976-r9lzn
        namespace: openshift-image-registry
        creationTimestamp: '2025-12-02T09:30:00Z'
        labels: {app: image-registry, pod-template-hash: 4997b6c976}
        ownerReferences:
          - {kind: ReplicaSet, name: image-registry-4997b6c976}
      spec:
        nodeName: app-a
        containers:
          - {name: registry, image: 'lab.invalid/release@sha256:c23146d2'}
        volumes:
          - name: registry-storage
            persistentVolumeClaim: {claimName: registry-blobs}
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
          - name: registry
            ready: true
            restartCount: 0
            state: {running: {startedAt: '2025-12-02T09:30:00Z'}}
    - metadata:
        name: image-registry-d888889568-jhshd
        namespace: openshift-image-registry
        creationTimestamp: '2026-01-15T08:15:00Z'
        labels: {app: image-registry, pod-template-hash: d888889568}
        ownerReferences:
          - {kind: ReplicaSet, name: image-registry-d888889568}
      spec:
        containers:
          - {name: registry, image: 'lab.invalid/release@sha256:298b123b'}
        volumes:
          - name: registry-storage
            persistentVolumeClaim: {claimName: registry-blobs}
      status:
        phase: Pending
        conditions:
          - type: PodScheduled
            status: 'False'
            lastTransitionTime: '2026-01-15T08:15:00Z'
            reason: Unschedulable
            message: persistentvolumeclaim "registry-blobs" is being deleted
    - metadata:
        name: installer-6-cp-a
        namespace: openshift-kube-scheduler
        creationTimestamp: '2025-12-02T08:31:00Z'
        labels: {app: installer}
      spec:
        nodeName: cp-a
        containers:
          - {name: installer, image: 'lab.invalid/release@sha256:f937c35d'}
        restartPolicy: Never
      status:
        phase: Failed
        startTime: '2025-12-02T08:31:00Z'
        conditions:
          - type: PodScheduled
            status: 'True'
            lastTransitionTime: '2025-12-02T08:31:00Z'
          - type: Ready
            status: 'False'
            lastTransitionTime: '2025-12-02T08:32:00Z'
            reason: ContainersNotReady
            message: 'containers with unready status: [installer]'
        containerStatuses:
          - name: installer
            ready: false
            restartCount: 0
            state:
              terminated:
                exitCode: 1
                reason: Error
                startedAt: '2025-12-02T08:31:05Z'
                finishedAt: '2025-12-02T08:32:00Z'
  events:
    - metadata:
        name: image-registry-d888889568-jhshd.188aa099512294db
        namespace: openshift-image-registry
      type: Warning
      reason: FailedScheduling
      message: persistentvolumeclaim "registry-blobs" is being deleted
      involvedObject:
        kind: Pod
        namespace: openshift-image-registry
        name: image-registry-d888889568-jhshd
      source: {component: default-scheduler}
      count: 160
      firstTimestamp: '2026-01-15T08:15:00Z'
      lastTimestamp: '2026-01-15T11:58:00Z'
  persistentvolumeclaims:
    - metadata:
        name: registry-blobs
        namespace: openshift-image-registry
        deletionTimestamp: '2025-12-19T15:12:00Z'
        deletionGracePeriodSeconds: 0
        finalizers:
          - kubernetes.io/pvc-protection
      spec:
        accessModes:
          - ReadWriteMany
        resources: {requests: {storage: 100Gi}}
        volumeName: filer-07
      status: {phase: Bound}
  configmaps:
    - metadata: {name: bootstrap, namespace: kube-system}
      data: {status: complete}
