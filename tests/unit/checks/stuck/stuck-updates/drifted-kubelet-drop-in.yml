---
source: https://github.com/okd-project/okd/issues/411
story: "The control plane is updated, but a worker refuses the new configuration because a kubelet drop-in\
  \ on its disk differs from its current one."
names:
  - app-b
  - 10-mco-default-env.conf
  - content mismatch
versions:
  - 4.6.0-0.okd-2020-11-27-200126
  - 4.6.0-0.okd-2020-11-27-200126
objects:
  clusterversions:
    - metadata: {name: version, generation: 5}
      spec:
        channel: stable-4
        desiredUpdate:
          version: 4.6.0-0.okd-2020-11-27-200126
          image: lab.invalid/release@sha256:6cc0bac7
      status:
        observedGeneration: 5
        desired:
          version: 4.6.0-0.okd-2020-11-27-200126
          image: lab.invalid/release@sha256:6cc0bac7
        history:
          - state: Completed
            version: 4.6.0-0.okd-2020-11-27-200126
            image: lab.invalid/release@sha256:6cc0bac7
            startedTime: '2026-01-15T07:40:00Z'
          - state: Completed
            version: 4.5.0-0.okd-2020-10-15-235428
            image: lab.invalid/release@sha256:83d67b18
            startedTime: '2025-12-02T08:10:00Z'
        conditions:
          - type: RetrievedUpdates
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
          - type: Available
            status: 'True'
            lastTransitionTime: '2025-12-02T09:30:00Z'
            message: Done applying 4.6.0-0.okd-2020-11-27-200126
          - type: Failing
            status: 'False'
            lastTransitionTime: '2025-12-02T09:30:00Z'
          - type: Progressing
            status: 'False'
            lastTransitionTime: '2026-01-15T09:25:00Z'
            message: Cluster version is 4.6.0-0.okd-2020-11-27-200126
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
          - {name: operator, version: 4.6.0-0.okd-2020-11-27-200126}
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
          machineconfiguration.openshift.io/currentConfig: rendered-master-53a05d41861bccd9787adea5b6478682
          machineconfiguration.openshift.io/desiredConfig: rendered-master-53a05d41861bccd9787adea5b6478682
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
          machineconfiguration.openshift.io/currentConfig: rendered-master-53a05d41861bccd9787adea5b6478682
          machineconfiguration.openshift.io/desiredConfig: rendered-master-53a05d41861bccd9787adea5b6478682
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
          machineconfiguration.openshift.io/currentConfig: rendered-master-53a05d41861bccd9787adea5b6478682
          machineconfiguration.openshift.io/desiredConfig: rendered-master-53a05d41861bccd9787adea5b6478682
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
          machineconfiguration.openshift.io/currentConfig: rendered-worker-c9cd76cd04492d5da3c9c494d02d79a4
          machineconfiguration.openshift.io/desiredConfig: rendered-worker-c9cd76cd04492d5da3c9c494d02d79a4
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
          machineconfiguration.openshift.io/currentConfig: rendered-worker-1e6e8764b258ee2e30626c3a9fa1ffac
          machineconfiguration.openshift.io/desiredConfig: rendered-worker-c9cd76cd04492d5da3c9c494d02d79a4
          machineconfiguration.openshift.io/state: Degraded
          machineconfiguration.openshift.io/reason: "unexpected on-disk state validating against rendered-worker-1e6e8764b258ee2e30626c3a9fa1ffac:\
            \ content mismatch for file \"/etc/systemd/system/kubelet.service.d/10-mco-default-env.conf\""
          machineconfiguration.openshift.io/ssh: accessed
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
          machineconfiguration.openshift.io/currentConfig: rendered-worker-1e6e8764b258ee2e30626c3a9fa1ffac
          machineconfiguration.openshift.io/desiredConfig: rendered-worker-1e6e8764b258ee2e30626c3a9fa1ffac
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
        configuration: {name: rendered-master-53a05d41861bccd9787adea5b6478682}
        machineConfigSelector: {matchLabels: {machineconfiguration.openshift.io/role: master}}
        nodeSelector: {matchLabels: {node-role.kubernetes.io/master: ''}}
      status:
        observedGeneration: 7
        configuration: {name: rendered-master-53a05d41861bccd9787adea5b6478682}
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
        configuration: {name: rendered-worker-c9cd76cd04492d5da3c9c494d02d79a4}
        machineConfigSelector: {matchLabels: {machineconfiguration.openshift.io/role: worker}}
        nodeSelector: {matchLabels: {node-role.kubernetes.io/worker: ''}}
      status:
        observedGeneration: 7
        configuration: {name: rendered-worker-1e6e8764b258ee2e30626c3a9fa1ffac}
        machineCount: 3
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
            message: All nodes are updating to rendered-worker-c9cd76cd04492d5da3c9c494d02d79a4
          - type: NodeDegraded
            status: 'True'
            lastTransitionTime: '2026-01-15T10:05:00Z'
            reason: 1 nodes are reporting degraded status on sync
            message: "Node app-b is reporting: \"unexpected on-disk state validating against rendered-worker-1e6e8764b258ee2e30626c3a9fa1ffac:\
              \ content mismatch for file \\\"/etc/systemd/system/kubelet.service.d/10-mco-default-env.conf\\\
              \"\""
          - type: Degraded
            status: 'True'
            lastTransitionTime: '2026-01-15T10:05:00Z'
  machineconfigs:
    - metadata:
        name: rendered-master-53a05d41861bccd9787adea5b6478682
        ownerReferences:
          - {kind: MachineConfigPool, name: master}
      spec:
        osImageURL: lab.invalid/release@sha256:19b211a8
        config: {ignition: {version: 3.1.0}}
    - metadata:
        name: rendered-worker-1e6e8764b258ee2e30626c3a9fa1ffac
        ownerReferences:
          - {kind: MachineConfigPool, name: worker}
      spec:
        osImageURL: lab.invalid/release@sha256:607d43d4
        config:
          ignition: {version: 3.1.0}
          systemd:
            units:
              - name: kubelet.service
                dropins:
                  - name: 10-mco-default-env.conf
                    contents: "[Unit]\nDescription=MCO environment configuration\n[Service]\nEnvironment=HTTP_PROXY=http://egress.example.com:8080\n"
    - metadata:
        name: rendered-worker-c9cd76cd04492d5da3c9c494d02d79a4
        ownerReferences:
          - {kind: MachineConfigPool, name: worker}
      spec:
        osImageURL: lab.invalid/release@sha256:19b211a8
        config:
          ignition: {version: 3.1.0}
          systemd:
            units:
              - name: kubelet.service
                dropins:
                  - name: 10-mco-default-env.conf
                    contents: "[Unit]\nDescription=MCO environment configuration\n[Service]\nEnvironment=HTTP_PROXY=http://egress.example.com:8080\n"
  pods:
    - metadata:
        name: machine-config-daemon-v7n4s
        namespace: openshift-machine-config-operator
        creationTimestamp: '2026-01-15T08:50:00Z'
        labels: {k8s-app: machine-config-daemon}
        ownerReferences:
          - {kind: DaemonSet, name: machine-config-daemon}
      spec:
        nodeName: app-b
        containers:
          - name: machine-config-daemon
            image: lab.invalid/release@sha256:7e671e87
      status:
        phase: Running
        startTime: '2026-01-15T08:50:00Z'
        conditions:
          - type: PodScheduled
            status: 'True'
            lastTransitionTime: '2026-01-15T08:50:00Z'
          - type: Ready
            status: 'True'
            lastTransitionTime: '2026-01-15T08:50:00Z'
        containerStatuses:
          - name: machine-config-daemon
            ready: true
            restartCount: 0
            state: {running: {startedAt: '2026-01-15T08:50:00Z'}}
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
