---
source: https://github.com/okd-project/okd/issues/810
story: "The new service CA pod is admitted under anyuid instead of restricted, so it gets no user ID and\
  \ the kubelet refuses to run it as root."
names:
  - service-ca-dc5f4675cc-7l6pl
  - runAsNonRoot
  - anyuid
versions:
  - 4.7.0-0.okd-2021-07-03-190901
  - 4.7.0-0.okd-2021-08-07-063045
  - 4.7.0-0.okd-2021-08-07-063045
objects:
  clusterversions:
    - metadata: {name: version, generation: 5}
      spec:
        channel: stable-4
        desiredUpdate:
          version: 4.7.0-0.okd-2021-08-07-063045
          image: lab.invalid/release@sha256:8ef3ba7a
      status:
        observedGeneration: 5
        desired:
          version: 4.7.0-0.okd-2021-08-07-063045
          image: lab.invalid/release@sha256:8ef3ba7a
        history:
          - state: Partial
            version: 4.7.0-0.okd-2021-08-07-063045
            image: lab.invalid/release@sha256:8ef3ba7a
            startedTime: '2026-01-15T07:40:00Z'
          - state: Completed
            version: 4.7.0-0.okd-2021-07-03-190901
            image: lab.invalid/release@sha256:8e4fda1e
            startedTime: '2025-12-02T08:10:00Z'
        conditions:
          - type: RetrievedUpdates
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
          - type: Available
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            message: Done applying 4.7.0-0.okd-2021-07-03-190901
          - type: Failing
            status: 'True'
            lastTransitionTime: '2026-01-15T08:50:00Z'
            reason: ClusterOperatorNotAvailable
            message: Cluster operator service-ca is still updating
          - type: Progressing
            status: 'True'
            lastTransitionTime: '2026-01-15T07:40:00Z'
            reason: ClusterOperatorNotAvailable
            message: "Unable to apply 4.7.0-0.okd-2021-08-07-063045: the cluster operator service-ca has\
              \ not yet successfully rolled out"
  clusteroperators:
    - metadata: {name: service-ca}
      status:
        conditions:
          - type: Available
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            reason: AsExpected
          - type: Progressing
            status: 'True'
            lastTransitionTime: '2026-01-15T08:22:00Z'
            reason: _ManagedDeploymentsAvailable
            message: "Progressing: \nProgressing: service-ca does not have available replicas"
          - type: Degraded
            status: 'False'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            reason: AsExpected
        versions:
          - {name: operator, version: 4.7.0-0.okd-2021-07-03-190901}
        relatedObjects:
          - group: ''
            resource: namespaces
            name: openshift-service-ca-operator
          - {group: '', resource: namespaces, name: openshift-service-ca}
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
          - {name: operator, version: 4.7.0-0.okd-2021-07-03-190901}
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
          machineconfiguration.openshift.io/currentConfig: rendered-master-47bb2d0c520fab122096b3c73143868d
          machineconfiguration.openshift.io/desiredConfig: rendered-master-47bb2d0c520fab122096b3c73143868d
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
          machineconfiguration.openshift.io/currentConfig: rendered-master-47bb2d0c520fab122096b3c73143868d
          machineconfiguration.openshift.io/desiredConfig: rendered-master-47bb2d0c520fab122096b3c73143868d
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
          machineconfiguration.openshift.io/currentConfig: rendered-master-47bb2d0c520fab122096b3c73143868d
          machineconfiguration.openshift.io/desiredConfig: rendered-master-47bb2d0c520fab122096b3c73143868d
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
          machineconfiguration.openshift.io/currentConfig: rendered-worker-1d62cd289fbbb4fc7af14eb767108839
          machineconfiguration.openshift.io/desiredConfig: rendered-worker-1d62cd289fbbb4fc7af14eb767108839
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
          machineconfiguration.openshift.io/currentConfig: rendered-worker-1d62cd289fbbb4fc7af14eb767108839
          machineconfiguration.openshift.io/desiredConfig: rendered-worker-1d62cd289fbbb4fc7af14eb767108839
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
        name: service-ca
        namespace: openshift-service-ca
        generation: 4
        annotations: {deployment.kubernetes.io/revision: '4'}
      spec:
        replicas: 1
        selector: {matchLabels: {app: service-ca}}
        strategy: {type: Recreate}
        template:
          metadata: {labels: {app: service-ca}}
          spec:
            containers:
              - name: service-ca-controller
                image: lab.invalid/release@sha256:07ed409f
                securityContext: {runAsNonRoot: true}
      status:
        observedGeneration: 4
        replicas: 1
        updatedReplicas: 1
        unavailableReplicas: 1
        conditions:
          - type: Available
            status: 'False'
            lastTransitionTime: '2026-01-15T08:22:00Z'
            reason: MinimumReplicasUnavailable
            message: Deployment does not have minimum availability.
          - type: Progressing
            status: 'False'
            lastTransitionTime: '2026-01-15T08:32:00Z'
            reason: ProgressDeadlineExceeded
            message: ReplicaSet "service-ca-dc5f4675cc" has timed out progressing.
  replicasets:
    - metadata:
        name: service-ca-dc5f4675cc
        namespace: openshift-service-ca
        creationTimestamp: '2026-01-15T08:22:00Z'
        annotations: {deployment.kubernetes.io/revision: '4'}
        ownerReferences:
          - {kind: Deployment, name: service-ca}
      spec:
        replicas: 1
        selector: {matchLabels: {app: service-ca, pod-template-hash: dc5f4675cc}}
        template:
          metadata: {labels: {app: service-ca, pod-template-hash: dc5f4675cc}}
          spec:
            containers:
              - name: service-ca-controller
                image: lab.invalid/release@sha256:07ed409f
      status: {replicas: 1}
  pods:
    - metadata:
        name: service-ca-dc5f4675cc-7l6pl
        namespace: openshift-service-ca
        creationTimestamp: '2026-01-15T08:22:00Z'
        labels: {app: service-ca, pod-template-hash: dc5f4675cc}
        ownerReferences:
          - {kind: ReplicaSet, name: service-ca-dc5f4675cc}
        annotations: {openshift.io/scc: anyuid}
      spec:
        nodeName: cp-c
        containers:
          - name: service-ca-controller
            image: lab.invalid/release@sha256:07ed409f
            securityContext: {runAsNonRoot: true}
        serviceAccountName: service-ca
      status:
        phase: Pending
        startTime: '2026-01-15T08:22:00Z'
        conditions:
          - type: PodScheduled
            status: 'True'
            lastTransitionTime: '2026-01-15T08:22:00Z'
          - type: Ready
            status: 'False'
            lastTransitionTime: '2026-01-15T08:22:00Z'
            reason: ContainersNotReady
            message: 'containers with unready status: [service-ca-controller]'
        containerStatuses:
          - name: service-ca-controller
            ready: false
            restartCount: 0
            state:
              waiting:
                reason: CreateContainerConfigError
                message: container has runAsNonRoot and image will run as root
    - metadata:
        name: retired-catalog-m4zq7
        namespace: openshift-marketplace
        creationTimestamp: '2025-12-20T10:00:00Z'
        ownerReferences:
          - {kind: CatalogSource, name: retired-catalog}
      spec:
        nodeName: app-a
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
        name: service-ca-dc5f4675cc-7l6pl.188a7d8bdfb2b416
        namespace: openshift-service-ca
      type: Warning
      reason: Failed
      message: 'Error: container has runAsNonRoot and image will run as root'
      involvedObject:
        kind: Pod
        namespace: openshift-service-ca
        name: service-ca-dc5f4675cc-7l6pl
      source: {component: kubelet}
      count: 990
      firstTimestamp: '2026-01-15T08:22:00Z'
      lastTimestamp: '2026-01-15T11:58:00Z'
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
  securitycontextconstraints:
    - metadata: {name: anyuid}
      priority: 10
      allowPrivilegedContainer: false
      allowHostDirVolumePlugin: false
      allowHostNetwork: false
      allowHostPorts: false
      allowHostPID: false
      allowHostIPC: false
      readOnlyRootFilesystem: false
      runAsUser: {type: RunAsAny}
      seLinuxContext: {type: MustRunAs}
      fsGroup: {type: RunAsAny}
      supplementalGroups: {type: RunAsAny}
      volumes:
        - configMap
        - downwardAPI
        - emptyDir
        - persistentVolumeClaim
        - projected
        - secret
      users: []
      groups:
        - system:cluster-admins
    - metadata: {name: restricted}
      allowPrivilegedContainer: false
      allowHostDirVolumePlugin: false
      allowHostNetwork: false
      allowHostPorts: false
      allowHostPID: false
      allowHostIPC: false
      readOnlyRootFilesystem: false
      runAsUser: {type: MustRunAsRange}
      seLinuxContext: {type: MustRunAs}
      fsGroup: {type: MustRunAs}
      supplementalGroups: {type: RunAsAny}
      volumes:
        - configMap
        - downwardAPI
        - emptyDir
        - persistentVolumeClaim
        - projected
        - secret
      users: []
      groups:
        - system:authenticated
  clusterroles:
    - metadata: {name: 'system:openshift:scc:anyuid'}
      rules:
        - apiGroups:
            - security.openshift.io
          resources:
            - securitycontextconstraints
          resourceNames:
            - anyuid
          verbs:
            - use
  clusterrolebindings:
    - metadata: {name: 'system:openshift:scc:anyuid'}
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: ClusterRole
        name: system:openshift:scc:anyuid
      subjects:
        - apiGroup: rbac.authorization.k8s.io
          kind: Group
          name: system:authenticated
  configmaps:
    - metadata: {name: bootstrap, namespace: kube-system}
      data: {status: complete}
