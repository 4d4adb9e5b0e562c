---
source: https://github.com/openshift/managed-cluster-validating-webhooks/pull/208
story: "A working webhook that protects the default SCCs does not exempt the cluster version operator,\
  \ and the release changes one of them."
names:
  - scc-guard
  - denied
versions:
  - 4.13.0-ec.3
  - 4.13.0-rc.0
  - 4.13.0-rc.0
objects:
  clusterversions:
    - metadata: {name: version, generation: 5}
      spec:
        channel: candidate-4.13
        desiredUpdate: {version: 4.13.0-rc.0, image: 'lab.invalid/release@sha256:e525b3ba'}
      status:
        observedGeneration: 5
        desired: {version: 4.13.0-rc.0, image: 'lab.invalid/release@sha256:e525b3ba'}
        history:
          - state: Partial
            version: 4.13.0-rc.0
            image: lab.invalid/release@sha256:e525b3ba
            startedTime: '2026-01-15T07:40:00Z'
          - state: Completed
            version: 4.13.0-ec.3
            image: lab.invalid/release@sha256:bc3c8eb5
            startedTime: '2025-12-02T08:10:00Z'
        conditions:
          - type: RetrievedUpdates
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
          - type: Available
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            message: Done applying 4.13.0-ec.3
          - type: ReleaseAccepted
            status: 'True'
            lastTransitionTime: '2026-01-15T07:40:00Z'
            reason: PayloadLoaded
            message: Payload loaded version="4.13.0-rc.0" image="lab.invalid/release@sha256:e525b3ba"
          - type: Failing
            status: 'True'
            lastTransitionTime: '2026-01-15T07:58:00Z'
            reason: UpdatePayloadResourceForbidden
            message: "Could not update securitycontextconstraints \"hostnetwork-v2\" (96 of 841): the\
              \ server has forbidden updates to this resource"
          - type: Progressing
            status: 'True'
            lastTransitionTime: '2026-01-15T07:40:00Z'
            reason: UpdatePayloadResourceForbidden
            message: 'Unable to apply 4.13.0-rc.0: the server has forbidden updates to this resource'
  clusteroperators:
    - metadata: {name: etcd}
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
          - {name: operator, version: 4.13.0-rc.0}
        relatedObjects:
          - {group: '', resource: namespaces, name: openshift-etcd}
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
          - {name: operator, version: 4.13.0-ec.3}
        relatedObjects:
          - group: ''
            resource: namespaces
            name: openshift-kube-apiserver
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
          - {name: operator, version: 4.13.0-ec.3}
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
          machineconfiguration.openshift.io/currentConfig: rendered-master-0bdc5b71b54608f7706c3d551b5a88c5
          machineconfiguration.openshift.io/desiredConfig: rendered-master-0bdc5b71b54608f7706c3d551b5a88c5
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
          machineconfiguration.openshift.io/currentConfig: rendered-master-0bdc5b71b54608f7706c3d551b5a88c5
          machineconfiguration.openshift.io/desiredConfig: rendered-master-0bdc5b71b54608f7706c3d551b5a88c5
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
          machineconfiguration.openshift.io/currentConfig: rendered-master-0bdc5b71b54608f7706c3d551b5a88c5
          machineconfiguration.openshift.io/desiredConfig: rendered-master-0bdc5b71b54608f7706c3d551b5a88c5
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
          machineconfiguration.openshift.io/currentConfig: rendered-worker-d9020eba137c05eb1285f757545d8931
          machineconfiguration.openshift.io/desiredConfig: rendered-worker-d9020eba137c05eb1285f757545d8931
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
          machineconfiguration.openshift.io/currentConfig: rendered-worker-d9020eba137c05eb1285f757545d8931
          machineconfiguration.openshift.io/desiredConfig: rendered-worker-d9020eba137c05eb1285f757545d8931
          machineconfiguration.openshift.io/state: Done
          machineconfiguration.openshift.io/reason: ''
      status:
        conditions:
          - type: Ready
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            reason: KubeletReady
  pods:
    - metadata:
        name: cluster-version-operator-69b8c7d5f4-zq6mw
        namespace: openshift-cluster-version
        creationTimestamp: '2026-01-15T07:41:00Z'
        labels: {k8s-app: cluster-version-operator}
        ownerReferences:
          - {kind: ReplicaSet, name: cluster-version-operator-69b8c7d5f4}
      spec:
        nodeName: cp-a
        containers:
          - name: cluster-version-operator
            image: lab.invalid/release@sha256:e525b3ba
      status:
        phase: Running
        startTime: '2026-01-15T07:41:00Z'
        conditions:
          - type: PodScheduled
            status: 'True'
            lastTransitionTime: '2026-01-15T07:41:00Z'
          - type: Ready
            status: 'True'
            lastTransitionTime: '2026-01-15T07:41:00Z'
        containerStatuses:
          - name: cluster-version-operator
            ready: true
            restartCount: 0
            state: {running: {startedAt: '2026-01-15T07:41:00Z'}}
    - metadata:
        name: installer-6-cp-b
        namespace: openshift-kube-scheduler
        creationTimestamp: '2025-12-02T08:31:00Z'
        labels: {app: installer}
      spec:
        nodeName: cp-b
        containers:
          - {name: installer, image: 'lab.invalid/release@sha256:32356979'}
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
  validatingwebhookconfigurations:
    - metadata: {name: scc-guard}
      webhooks:
        - name: scc-guard.policy.example.com
          admissionReviewVersions:
            - v1
          sideEffects: None
          failurePolicy: Ignore
          timeoutSeconds: 2
          clientConfig:
            service:
              namespace: fleet-policy
              name: validator
              path: /scc
              port: 443
          rules:
            - apiGroups:
                - security.openshift.io
              apiVersions:
                - '*'
              operations:
                - UPDATE
                - DELETE
              resources:
                - securitycontextconstraints
              scope: Cluster
  services:
    - metadata: {name: validator, namespace: fleet-policy}
      spec:
        type: ClusterIP
        selector: {app: validator}
        ports:
          - {name: https, port: 443, targetPort: 5000}
  endpointslices:
    - metadata:
        name: validator-c5k2v
        namespace: fleet-policy
        labels: {kubernetes.io/service-name: validator}
      addressType: IPv4
      ports:
        - {name: https, port: 5000}
      endpoints:
        - {addresses: [10.129.0.31], conditions: {ready: true}}
  securitycontextconstraints:
    - metadata: {name: hostnetwork-v2}
      allowPrivilegedContainer: false
      allowHostDirVolumePlugin: false
      allowHostNetwork: true
      allowHostPorts: true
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
      groups: []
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
  cluster-version-operator-69b8c7d5f4-zq6mw:
    current: "I0115 11:57:12.101774       1 sync_worker.go:987] Running sync for securitycontextconstraints\
      \ \"hostnetwork-v2\" (96 of 841)\nE0115 11:57:12.139260       1 task.go:117] error running apply\
      \ for securitycontextconstraints \"hostnetwork-v2\" (96 of 841): admission webhook \"scc-guard.policy.example.com\"\
      \ denied the request: the default SCCs may not be changed by this user\nI0115 11:57:35.101774  \
      \     1 sync_worker.go:987] Running sync for securitycontextconstraints \"hostnetwork-v2\" (96 of\
      \ 841)\nE0115 11:57:35.139260       1 task.go:117] error running apply for securitycontextconstraints\
      \ \"hostnetwork-v2\" (96 of 841): admission webhook \"scc-guard.policy.example.com\" denied the\
      \ request: the default SCCs may not be changed by this user\nI0115 11:58:01.101774       1 sync_worker.go:987]\
      \ Running sync for securitycontextconstraints \"hostnetwork-v2\" (96 of 841)\nE0115 11:58:01.139260\
      \       1 task.go:117] error running apply for securitycontextconstraints \"hostnetwork-v2\" (96\
      \ of 841): admission webhook \"scc-guard.policy.example.com\" denied the request: the default SCCs\
      \ may not be changed by this user\nI0115 11:58:40.551208       1 cvo.go:601] Started syncing cluster\
      \ version\nI0115 11:58:40.563991       1 cvo.go:603] Finished syncing cluster version (12.7ms)\n"
    previous: ''
