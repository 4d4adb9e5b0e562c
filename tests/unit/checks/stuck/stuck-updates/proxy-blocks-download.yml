---
source: https://github.com/okd-project/okd/issues/2247
story: "The update never starts: the site's proxy allows the release registry, but not the storage host\
  \ to which the registry redirects downloads."
names:
  - version-4.17.0-okd-scos.2-t6wqd-h8n2c
  - cloudflarestorage.com
versions:
  - 4.17.0-okd-scos.0
  - 4.17.0-okd-scos.2
objects:
  clusterversions:
    - metadata: {name: version, generation: 5}
      spec:
        channel: stable-scos-4
        desiredUpdate:
          version: 4.17.0-okd-scos.2
          image: lab.invalid/release@sha256:c0a62160
      status:
        observedGeneration: 5
        desired:
          version: 4.17.0-okd-scos.0
          image: lab.invalid/release@sha256:d540acb2
        availableUpdates:
          - version: 4.17.0-okd-scos.2
            image: lab.invalid/release@sha256:c0a62160
        history:
          - state: Completed
            version: 4.17.0-okd-scos.0
            image: lab.invalid/release@sha256:d540acb2
            startedTime: '2025-12-02T08:10:00Z'
        conditions:
          - type: RetrievedUpdates
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
          - type: Available
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            message: Done applying 4.17.0-okd-scos.0
          - type: ReleaseAccepted
            status: 'False'
            lastTransitionTime: '2026-01-15T08:04:00Z'
            reason: RetrievePayload
            message: "Retrieving payload failed version=\"4.17.0-okd-scos.2\" image=\"lab.invalid/release@sha256:c0a62160\"\
              \ failure=Unable to download and prepare the update: deadline exceeded, reason: \"DeadlineExceeded\"\
              , message: \"Job was active longer than specified deadline\""
          - type: Failing
            status: 'False'
            lastTransitionTime: '2025-12-02T09:30:00Z'
          - type: Progressing
            status: 'False'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            message: Cluster version is 4.17.0-okd-scos.0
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
          - {name: operator, version: 4.17.0-okd-scos.0}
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
          machineconfiguration.openshift.io/currentConfig: rendered-master-ef4225f9474725daa3c39547d58229fa
          machineconfiguration.openshift.io/desiredConfig: rendered-master-ef4225f9474725daa3c39547d58229fa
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
          machineconfiguration.openshift.io/currentConfig: rendered-master-ef4225f9474725daa3c39547d58229fa
          machineconfiguration.openshift.io/desiredConfig: rendered-master-ef4225f9474725daa3c39547d58229fa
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
          machineconfiguration.openshift.io/currentConfig: rendered-master-ef4225f9474725daa3c39547d58229fa
          machineconfiguration.openshift.io/desiredConfig: rendered-master-ef4225f9474725daa3c39547d58229fa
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
          machineconfiguration.openshift.io/currentConfig: rendered-worker-16ff58ea517d28492dc0705696257015
          machineconfiguration.openshift.io/desiredConfig: rendered-worker-16ff58ea517d28492dc0705696257015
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
          machineconfiguration.openshift.io/currentConfig: rendered-worker-16ff58ea517d28492dc0705696257015
          machineconfiguration.openshift.io/desiredConfig: rendered-worker-16ff58ea517d28492dc0705696257015
          machineconfiguration.openshift.io/state: Done
          machineconfiguration.openshift.io/reason: ''
      status:
        conditions:
          - type: Ready
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            reason: KubeletReady
  proxies:
    - metadata: {name: cluster}
      spec:
        httpProxy: http://egress.example.com:3128
        httpsProxy: http://egress.example.com:3128
      status:
        httpProxy: http://egress.example.com:3128
        httpsProxy: http://egress.example.com:3128
        noProxy: .cluster.local,.svc,localhost
  jobs:
    - metadata:
        name: version-4.17.0-okd-scos.2-t6wqd
        namespace: openshift-cluster-version
        creationTimestamp: '2026-01-15T11:58:25Z'
      spec:
        activeDeadlineSeconds: 120
        template:
          spec:
            restartPolicy: OnFailure
            containers:
              - name: rename-to-final-location
                image: lab.invalid/release@sha256:c0a62160
      status: {active: 1, startTime: '2026-01-15T11:58:25Z'}
  pods:
    - metadata:
        name: version-4.17.0-okd-scos.2-t6wqd-h8n2c
        namespace: openshift-cluster-version
        creationTimestamp: '2026-01-15T11:58:25Z'
        labels: {job-name: version-4.17.0-okd-scos.2-t6wqd}
        ownerReferences:
          - {kind: Job, name: version-4.17.0-okd-scos.2-t6wqd}
        annotations: {openshift.io/scc: privileged}
      spec:
        nodeName: cp-b
        containers:
          - name: rename-to-final-location
            image: lab.invalid/release@sha256:c0a62160
        restartPolicy: OnFailure
        initContainers:
          - name: setup
            image: lab.invalid/release@sha256:c0a62160
            securityContext: {privileged: true}
      status:
        phase: Pending
        startTime: '2026-01-15T11:58:25Z'
        conditions:
          - type: PodScheduled
            status: 'True'
            lastTransitionTime: '2026-01-15T11:58:25Z'
          - type: Ready
            status: 'False'
            lastTransitionTime: '2026-01-15T11:58:25Z'
            reason: ContainersNotReady
            message: 'containers with unready status: [rename-to-final-location]'
        containerStatuses:
          - name: rename-to-final-location
            ready: false
            restartCount: 0
            state: {waiting: {reason: PodInitializing}}
        initContainerStatuses:
          - name: setup
            ready: false
            restartCount: 0
            state:
              waiting:
                reason: ImagePullBackOff
                message: Back-off pulling image "lab.invalid/release@sha256:c0a62160"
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
            image: lab.invalid/release@sha256:8d22a8d6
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
    - metadata:
        name: installer-6-cp-c
        namespace: openshift-kube-scheduler
        creationTimestamp: '2025-12-02T08:31:00Z'
        labels: {app: installer}
      spec:
        nodeName: cp-c
        containers:
          - {name: installer, image: 'lab.invalid/release@sha256:b93f501e'}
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
        name: version-4.17.0-okd-scos.2-t6wqd-h8n2c.188acfa6c56e6050
        namespace: openshift-cluster-version
      type: Warning
      reason: Failed
      message: "Failed to pull image \"lab.invalid/release@sha256:c0a62160\": parsing image configuration:\
        \ Get \"https://db77fd01.r2.cloudflarestorage.com/registry/docker/registry/v2/blobs/sha256/fa/fa2c8cc4/data\"\
        : Forbidden"
      involvedObject:
        kind: Pod
        namespace: openshift-cluster-version
        name: version-4.17.0-okd-scos.2-t6wqd-h8n2c
      source: {component: kubelet}
      count: 3
      firstTimestamp: '2026-01-15T11:58:28Z'
      lastTimestamp: '2026-01-15T11:59:12Z'
    - metadata:
        name: version-4.17.0-okd-scos.2-t6wqd-h8n2c.188af050ecc77683
        namespace: openshift-cluster-version
      type: Warning
      reason: Failed
      message: 'Error: ImagePullBackOff'
      involvedObject:
        kind: Pod
        namespace: openshift-cluster-version
        name: version-4.17.0-okd-scos.2-t6wqd-h8n2c
      source: {component: kubelet}
      count: 5
      firstTimestamp: '2026-01-15T11:58:29Z'
      lastTimestamp: '2026-01-15T11:59:48Z'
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
