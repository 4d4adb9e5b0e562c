---
source: https://github.com/RedHat-EMEA-SSA-Team/hetzner-ocp4/issues/96
story: "A patch update fails its precondition, because a storage provisioner's service account was added\
  \ to one of the default SCCs."
names:
  - hostmount-anyuid
  - mutated
versions:
  - 4.3.8
  - 4.3.10
  - 4.3.10
objects:
  clusterversions:
    - metadata: {name: version, generation: 5}
      spec:
        channel: stable-4.3
        desiredUpdate: {version: 4.3.10, image: 'lab.invalid/release@sha256:80af09eb'}
      status:
        observedGeneration: 5
        desired: {version: 4.3.10, image: 'lab.invalid/release@sha256:80af09eb'}
        history:
          - state: Partial
            version: 4.3.10
            image: lab.invalid/release@sha256:80af09eb
            startedTime: '2026-01-15T07:40:00Z'
          - state: Completed
            version: 4.3.8
            image: lab.invalid/release@sha256:2a240c78
            startedTime: '2025-12-02T08:10:00Z'
        conditions:
          - type: RetrievedUpdates
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
          - type: Available
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            message: Done applying 4.3.8
          - type: Failing
            status: 'True'
            lastTransitionTime: '2026-01-15T07:41:00Z'
            reason: UpgradePreconditionCheckFailed
            message: "Precondition \"ClusterVersionUpgradeable\" failed because of \"DefaultSecurityContextConstraints_Mutated\"\
              : Cluster operator kube-apiserver cannot be upgraded: DefaultSecurityContextConstraintsUpgradeable:\
              \ Default SecurityContextConstraints object(s) have mutated [hostmount-anyuid]"
          - type: Progressing
            status: 'True'
            lastTransitionTime: '2026-01-15T07:40:00Z'
            reason: UpgradePreconditionCheckFailed
            message: 'Unable to apply 4.3.10: it may not be safe to apply this update'
          - type: Upgradeable
            status: 'False'
            lastTransitionTime: '2025-12-03T10:00:00Z'
            reason: DefaultSecurityContextConstraints_Mutated
            message: "Cluster operator kube-apiserver cannot be upgraded: DefaultSecurityContextConstraintsUpgradeable:\
              \ Default SecurityContextConstraints object(s) have mutated [hostmount-anyuid]"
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
          - type: Upgradeable
            status: 'False'
            lastTransitionTime: '2025-12-03T10:00:00Z'
            reason: DefaultSecurityContextConstraints_Mutated
            message: "DefaultSecurityContextConstraintsUpgradeable: Default SecurityContextConstraints\
              \ object(s) have mutated [hostmount-anyuid]"
        versions:
          - {name: operator, version: 4.3.8}
        relatedObjects:
          - group: ''
            resource: namespaces
            name: openshift-kube-apiserver-operator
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
          - {name: operator, version: 4.3.8}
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
          machineconfiguration.openshift.io/currentConfig: rendered-master-bee20268fe03e367dfd422b8e39fcfc0
          machineconfiguration.openshift.io/desiredConfig: rendered-master-bee20268fe03e367dfd422b8e39fcfc0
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
          machineconfiguration.openshift.io/currentConfig: rendered-master-bee20268fe03e367dfd422b8e39fcfc0
          machineconfiguration.openshift.io/desiredConfig: rendered-master-bee20268fe03e367dfd422b8e39fcfc0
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
          machineconfiguration.openshift.io/currentConfig: rendered-master-bee20268fe03e367dfd422b8e39fcfc0
          machineconfiguration.openshift.io/desiredConfig: rendered-master-bee20268fe03e367dfd422b8e39fcfc0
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
          machineconfiguration.openshift.io/currentConfig: rendered-worker-c16123b40b532c66f99a9831b42521ca
          machineconfiguration.openshift.io/desiredConfig: rendered-worker-c16123b40b532c66f99a9831b42521ca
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
          machineconfiguration.openshift.io/currentConfig: rendered-worker-c16123b40b532c66f99a9831b42521ca
          machineconfiguration.openshift.io/desiredConfig: rendered-worker-c16123b40b532c66f99a9831b42521ca
          machineconfiguration.openshift.io/state: Done
          machineconfiguration.openshift.io/reason: ''
      status:
        conditions:
          - type: Ready
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            reason: KubeletReady
  securitycontextconstraints:
    - metadata: {name: hostmount-anyuid}
      allowPrivilegedContainer: false
      allowHostDirVolumePlugin: true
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
        - hostPath
        - nfs
      users:
        - system:serviceaccount:openshift-infra:pv-recycler-controller
        - system:serviceaccount:shared-storage:volume-maker
      groups: []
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
  pods:
    - metadata:
        name: volume-maker-5f7c9d8b64-k9vtz
        namespace: shared-storage
        creationTimestamp: '2025-12-03T10:02:00Z'
        ownerReferences:
          - {kind: ReplicaSet, name: volume-maker-5f7c9d8b64}
        annotations: {openshift.io/scc: hostmount-anyuid}
      spec:
        nodeName: app-b
        containers:
          - name: provisioner
            image: registry.example.com/storage/nfs-provisioner:3
        serviceAccountName: volume-maker
      status:
        phase: Running
        startTime: '2025-12-03T10:02:00Z'
        conditions:
          - type: PodScheduled
            status: 'True'
            lastTransitionTime: '2025-12-03T10:02:00Z'
          - type: Ready
            status: 'True'
            lastTransitionTime: '2025-12-03T10:02:00Z'
        containerStatuses:
          - name: provisioner
            ready: true
            restartCount: 0
            state: {running: {startedAt: '2025-12-03T10:02:00Z'}}
    - metadata:
        name: feed-import-trial
        namespace: team-sandbox
        creationTimestamp: '2026-01-06T14:00:00Z'
      spec:
        nodeName: app-a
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
  events:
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
  configmaps:
    - metadata: {name: bootstrap, namespace: kube-system}
      data: {status: complete}
