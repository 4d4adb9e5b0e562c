---
source: https://github.com/openshift/kubernetes/pull/834
story: "The new API server mounts a CA ConfigMap into every new pod, but only the new controller manager\
  \ publishes it, and that one's operator now cannot start. The stalled update itself is in pull 714 of\
  \ the same repository."
names:
  - kube-controller-manager-operator-5456945946-8rpr5
  - openshift-service-ca.crt
versions:
  - 4.7.13
  - 4.8.0-fc.8
  - 4.8.0-fc.8
objects:
  clusterversions:
    - metadata: {name: version, generation: 5}
      spec:
        channel: candidate-4.8
        desiredUpdate: {version: 4.8.0-fc.8, image: 'lab.invalid/release@sha256:8d50de31'}
      status:
        observedGeneration: 5
        desired: {version: 4.8.0-fc.8, image: 'lab.invalid/release@sha256:8d50de31'}
        history:
          - state: Partial
            version: 4.8.0-fc.8
            image: lab.invalid/release@sha256:8d50de31
            startedTime: '2026-01-15T07:40:00Z'
          - state: Completed
            version: 4.7.13
            image: lab.invalid/release@sha256:329c7084
            startedTime: '2025-12-02T08:10:00Z'
        conditions:
          - type: RetrievedUpdates
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
          - type: Available
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            message: Done applying 4.7.13
          - type: Failing
            status: 'True'
            lastTransitionTime: '2026-01-15T08:50:00Z'
            reason: WorkloadNotAvailable
            message: "deployment openshift-kube-controller-manager-operator/kube-controller-manager-operator\
              \ is not available MinimumReplicasUnavailable (Deployment does not have minimum availability.)\
              \ or progressing ProgressDeadlineExceeded (ReplicaSet \"kube-controller-manager-operator-5456945946\"\
              \ has timed out progressing.)"
          - type: Progressing
            status: 'True'
            lastTransitionTime: '2026-01-15T07:40:00Z'
            reason: WorkloadNotAvailable
            message: "Unable to apply 4.8.0-fc.8: the workload openshift-kube-controller-manager-operator/kube-controller-manager-operator\
              \ has not yet successfully rolled out"
  clusteroperators:
    - metadata: {name: kube-apiserver}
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
          - {name: operator, version: 4.8.0-fc.8}
        relatedObjects:
          - group: ''
            resource: namespaces
            name: openshift-kube-apiserver
    - metadata: {name: kube-controller-manager}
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
          - {name: operator, version: 4.7.13}
        relatedObjects:
          - group: ''
            resource: namespaces
            name: openshift-kube-controller-manager
          - group: ''
            resource: namespaces
            name: openshift-kube-controller-manager-operator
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
          - {name: operator, version: 4.7.13}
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
          machineconfiguration.openshift.io/currentConfig: rendered-master-648de775ce99613edf787dc81b5005ee
          machineconfiguration.openshift.io/desiredConfig: rendered-master-648de775ce99613edf787dc81b5005ee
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
          machineconfiguration.openshift.io/currentConfig: rendered-master-648de775ce99613edf787dc81b5005ee
          machineconfiguration.openshift.io/desiredConfig: rendered-master-648de775ce99613edf787dc81b5005ee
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
          machineconfiguration.openshift.io/currentConfig: rendered-master-648de775ce99613edf787dc81b5005ee
          machineconfiguration.openshift.io/desiredConfig: rendered-master-648de775ce99613edf787dc81b5005ee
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
          machineconfiguration.openshift.io/currentConfig: rendered-worker-9f2a0b2f5d086aa31d61842c6cb6a117
          machineconfiguration.openshift.io/desiredConfig: rendered-worker-9f2a0b2f5d086aa31d61842c6cb6a117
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
          machineconfiguration.openshift.io/currentConfig: rendered-worker-9f2a0b2f5d086aa31d61842c6cb6a117
          machineconfiguration.openshift.io/desiredConfig: rendered-worker-9f2a0b2f5d086aa31d61842c6cb6a117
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
        name: kube-controller-manager-operator
        namespace: openshift-kube-controller-manager-operator
        generation: 4
        annotations: {deployment.kubernetes.io/revision: '4'}
      spec:
        replicas: 1
        selector: {matchLabels: {app: kube-controller-manager-operator}}
        strategy: {type: Recreate}
        template:
          metadata: {labels: {app: kube-controller-manager-operator}}
          spec:
            containers:
              - name: kube-controller-manager-operator
                image: lab.invalid/release@sha256:1dd39fc0
      status:
        observedGeneration: 4
        replicas: 1
        updatedReplicas: 1
        unavailableReplicas: 1
        conditions:
          - type: Available
            status: 'False'
            lastTransitionTime: '2026-01-15T08:12:00Z'
            reason: MinimumReplicasUnavailable
            message: Deployment does not have minimum availability.
          - type: Progressing
            status: 'False'
            lastTransitionTime: '2026-01-15T08:22:00Z'
            reason: ProgressDeadlineExceeded
            message: ReplicaSet "kube-controller-manager-operator-5456945946" has timed out progressing.
  replicasets:
    - metadata:
        name: kube-controller-manager-operator-5456945946
        namespace: openshift-kube-controller-manager-operator
        creationTimestamp: '2026-01-15T08:12:00Z'
        annotations: {deployment.kubernetes.io/revision: '4'}
        ownerReferences:
          - {kind: Deployment, name: kube-controller-manager-operator}
      spec:
        replicas: 1
        selector:
          matchLabels:
            app: kube-controller-manager-operator
            pod-template-hash: '5456945946'
        template:
          metadata:
            labels:
              app: kube-controller-manager-operator
              pod-template-hash: '5456945946'
          spec:
            containers:
              - name: kube-controller-manager-operator
                image: lab.invalid/release@sha256:1dd39fc0
      status: {replicas: 1}
  pods:
    - metadata:
        name: kube-controller-manager-operator-5456945946-8rpr5
        namespace: openshift-kube-controller-manager-operator
        creationTimestamp: '2026-01-15T08:12:00Z'
        labels:
          app: kube-controller-manager-operator
          pod-template-hash: '5456945946'
        ownerReferences:
          - kind: ReplicaSet
            name: kube-controller-manager-operator-5456945946
      spec:
        nodeName: cp-a
        containers:
          - name: kube-controller-manager-operator
            image: lab.invalid/release@sha256:1dd39fc0
        volumes:
          - name: kube-api-access-p7x4d
            projected:
              sources:
                - {serviceAccountToken: {path: token, expirationSeconds: 3607}}
                - {configMap: {name: kube-root-ca.crt}}
                - {configMap: {name: openshift-service-ca.crt}}
      status:
        phase: Pending
        startTime: '2026-01-15T08:12:00Z'
        conditions:
          - type: PodScheduled
            status: 'True'
            lastTransitionTime: '2026-01-15T08:12:00Z'
          - type: Ready
            status: 'False'
            lastTransitionTime: '2026-01-15T08:12:00Z'
            reason: ContainersNotReady
            message: 'containers with unready status: [kube-controller-manager-operator]'
        containerStatuses:
          - name: kube-controller-manager-operator
            ready: false
            restartCount: 0
            state: {waiting: {reason: ContainerCreating}}
    - metadata:
        name: feed-import-trial
        namespace: team-sandbox
        creationTimestamp: '2026-01-06T14:00:00Z'
      spec:
        nodeName: app-b
        containers:
          - name: import
            image: registry.example.com/sandbox/feed-import:dev
      status:
        phase: Running
        startTime: '2026-01-06T14:00:00Z'
        conditions:
          - type: PodScheduled
            status: 'True'
            lastTransitionTime: '2026-01-06T14:00:00Z'
          - type: Ready
            status: 'False'
            lastTransitionTime: '2026-01-06T14:00:00Z'
            reason: ContainersNotReady
            message: 'containers with unready status: [import]'
        containerStatuses:
          - name: import
            ready: false
            restartCount: 2490
            state: {waiting: {reason: CrashLoopBackOff}}
            lastState:
              terminated:
                exitCode: 2
                reason: Error
                startedAt: '2026-01-15T11:56:00Z'
                finishedAt: '2026-01-15T11:56:02Z'
  configmaps:
    - metadata:
        name: kube-root-ca.crt
        namespace: openshift-kube-controller-manager-operator
      data: {ca.crt: (omitted)}
    - metadata: {name: bootstrap, namespace: kube-system}
      data: {status: complete}
  events:
    - metadata:
        name: kube-controller-manager-operator-5456945946-8rpr5.188a7d2ca6e852d9
        namespace: openshift-kube-controller-manager-operator
      type: Warning
      reason: FailedMount
      message: "MountVolume.SetUp failed for volume \"kube-api-access-p7x4d\" : configmap \"openshift-service-ca.crt\"\
        \ not found"
      involvedObject:
        kind: Pod
        namespace: openshift-kube-controller-manager-operator
        name: kube-controller-manager-operator-5456945946-8rpr5
      source: {component: kubelet}
      count: 118
      firstTimestamp: '2026-01-15T08:12:00Z'
      lastTimestamp: '2026-01-15T11:56:00Z'
    - metadata:
        name: kube-controller-manager-operator-5456945946-8rpr5.188a2d962e2dabf7
        namespace: openshift-kube-controller-manager-operator
      type: Warning
      reason: FailedMount
      message: "Unable to attach or mount volumes: unmounted volumes=[kube-api-access-p7x4d], unattached\
        \ volumes=[kube-api-access-p7x4d]: timed out waiting for the condition"
      involvedObject:
        kind: Pod
        namespace: openshift-kube-controller-manager-operator
        name: kube-controller-manager-operator-5456945946-8rpr5
      source: {component: kubelet}
      count: 99
      firstTimestamp: '2026-01-15T08:14:00Z'
      lastTimestamp: '2026-01-15T11:59:00Z'
    - metadata:
        name: feed-import-trial.188a49ca6c6bccee
        namespace: team-sandbox
      type: Warning
      reason: BackOff
      message: Back-off restarting failed container
      involvedObject: {kind: Pod, namespace: team-sandbox, name: feed-import-trial}
      source: {component: kubelet}
      count: 58000
      firstTimestamp: '2026-01-06T14:01:00Z'
      lastTimestamp: '2026-01-15T11:58:00Z'
