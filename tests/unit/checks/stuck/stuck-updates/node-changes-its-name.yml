---
source: https://github.com/okd-project/okd/issues/399
story: "The first control plane node reboots into the new OS with the default hostname instead of the\
  \ one from DHCP, so it never reports back under its own name. The pending certificate requests follow\
  \ issues 441 and 550 of the same repository."
names:
  - cp-b
  - csr-
versions:
  - 4.5.0-0.okd-2020-10-15-235428
  - 4.6.0-0.okd-2020-12-12-135354
  - 4.6.0-0.okd-2020-12-12-135354
objects:
  clusterversions:
    - metadata: {name: version, generation: 5}
      spec:
        channel: stable-4
        desiredUpdate:
          version: 4.6.0-0.okd-2020-12-12-135354
          image: lab.invalid/release@sha256:58206ca9
      status:
        observedGeneration: 5
        desired:
          version: 4.6.0-0.okd-2020-12-12-135354
          image: lab.invalid/release@sha256:58206ca9
        history:
          - state: Partial
            version: 4.6.0-0.okd-2020-12-12-135354
            image: lab.invalid/release@sha256:58206ca9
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
            message: Done applying 4.5.0-0.okd-2020-10-15-235428
          - type: Failing
            status: 'True'
            lastTransitionTime: '2026-01-15T09:20:00Z'
            reason: ClusterOperatorDegraded
            message: Cluster operator etcd is degraded
          - type: Progressing
            status: 'True'
            lastTransitionTime: '2026-01-15T07:40:00Z'
            reason: ClusterOperatorDegraded
            message: 'Unable to apply 4.6.0-0.okd-2020-12-12-135354: the cluster operator etcd is degraded'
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
            status: 'True'
            lastTransitionTime: '2026-01-15T09:06:00Z'
            reason: NodeController_MasterNodesReady
            message: "NodeControllerDegraded: The master nodes not ready: node \"cp-b\" not ready since\
              \ 2026-01-15 09:04:10 +0000 UTC because NodeStatusUnknown (Kubelet stopped posting node\
              \ status.)"
        versions:
          - {name: operator, version: 4.6.0-0.okd-2020-12-12-135354}
        relatedObjects:
          - {group: '', resource: namespaces, name: openshift-etcd-operator}
          - {group: '', resource: namespaces, name: openshift-etcd}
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
            message: Working towards 4.6.0-0.okd-2020-12-12-135354
          - type: Degraded
            status: 'True'
            lastTransitionTime: '2026-01-15T09:15:00Z'
            reason: RequiredPoolsFailed
            message: "Unable to apply 4.6.0-0.okd-2020-12-12-135354: timed out waiting for the condition\
              \ during syncRequiredMachineConfigPools: pool master has not progressed to latest configuration:\
              \ 0 (ready 0) out of 3 nodes are updating to latest configuration rendered-master-1fe274445ec430bc5d3d365f4fe1a790,\
              \ retrying"
        versions:
          - {name: operator, version: 4.5.0-0.okd-2020-10-15-235428}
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
          machineconfiguration.openshift.io/currentConfig: rendered-master-5e57b4a12fcf4c2e07c24a08b37f1e69
          machineconfiguration.openshift.io/desiredConfig: rendered-master-5e57b4a12fcf4c2e07c24a08b37f1e69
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
          machineconfiguration.openshift.io/currentConfig: rendered-master-5e57b4a12fcf4c2e07c24a08b37f1e69
          machineconfiguration.openshift.io/desiredConfig: rendered-master-1fe274445ec430bc5d3d365f4fe1a790
          machineconfiguration.openshift.io/state: Working
          machineconfiguration.openshift.io/reason: ''
      spec:
        unschedulable: true
        taints:
          - {key: node-role.kubernetes.io/master, effect: NoSchedule}
          - {key: node.kubernetes.io/unschedulable, effect: NoSchedule}
          - key: node.kubernetes.io/unreachable
            effect: NoSchedule
            timeAdded: '2026-01-15T09:04:10Z'
          - key: node.kubernetes.io/unreachable
            effect: NoExecute
            timeAdded: '2026-01-15T09:04:10Z'
      status:
        conditions:
          - type: Ready
            status: Unknown
            lastTransitionTime: '2026-01-15T09:04:10Z'
            reason: NodeStatusUnknown
            message: Kubelet stopped posting node status.
    - metadata:
        name: cp-c
        labels:
          kubernetes.io/hostname: cp-c
          kubernetes.io/os: linux
          node-role.kubernetes.io/master: ''
        annotations:
          machineconfiguration.openshift.io/currentConfig: rendered-master-5e57b4a12fcf4c2e07c24a08b37f1e69
          machineconfiguration.openshift.io/desiredConfig: rendered-master-5e57b4a12fcf4c2e07c24a08b37f1e69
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
          machineconfiguration.openshift.io/currentConfig: rendered-worker-6c90f97cea5700dab13f9fc47b3c8980
          machineconfiguration.openshift.io/desiredConfig: rendered-worker-6c90f97cea5700dab13f9fc47b3c8980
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
        configuration: {name: rendered-master-1fe274445ec430bc5d3d365f4fe1a790}
        machineConfigSelector: {matchLabels: {machineconfiguration.openshift.io/role: master}}
        nodeSelector: {matchLabels: {node-role.kubernetes.io/master: ''}}
      status:
        observedGeneration: 7
        configuration: {name: rendered-master-5e57b4a12fcf4c2e07c24a08b37f1e69}
        machineCount: 3
        readyMachineCount: 0
        updatedMachineCount: 0
        unavailableMachineCount: 1
        degradedMachineCount: 0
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
            message: All nodes are updating to rendered-master-1fe274445ec430bc5d3d365f4fe1a790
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
        configuration: {name: rendered-worker-6c90f97cea5700dab13f9fc47b3c8980}
        machineConfigSelector: {matchLabels: {machineconfiguration.openshift.io/role: worker}}
        nodeSelector: {matchLabels: {node-role.kubernetes.io/worker: ''}}
      status:
        observedGeneration: 7
        configuration: {name: rendered-worker-6c90f97cea5700dab13f9fc47b3c8980}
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
  machineconfigs:
    - metadata:
        name: rendered-master-5e57b4a12fcf4c2e07c24a08b37f1e69
        ownerReferences:
          - {kind: MachineConfigPool, name: master}
      spec:
        osImageURL: lab.invalid/release@sha256:607d43d4
        config: {ignition: {version: 3.1.0}}
    - metadata:
        name: rendered-master-1fe274445ec430bc5d3d365f4fe1a790
        ownerReferences:
          - {kind: MachineConfigPool, name: master}
      spec:
        osImageURL: lab.invalid/release@sha256:a816f18c
        config: {ignition: {version: 3.1.0}}
    - metadata:
        name: rendered-worker-6c90f97cea5700dab13f9fc47b3c8980
        ownerReferences:
          - {kind: MachineConfigPool, name: worker}
      spec:
        osImageURL: lab.invalid/release@sha256:a816f18c
        config: {ignition: {version: 3.1.0}}
  certificatesigningrequests:
    - metadata: {name: csr-8wq5n, creationTimestamp: '2026-01-15T11:36:00Z'}
      spec:
        signerName: kubernetes.io/kube-apiserver-client-kubelet
        username: system:serviceaccount:openshift-machine-config-operator:node-bootstrapper
        groups:
          - system:serviceaccounts
          - system:authenticated
        usages:
          - digital signature
          - key encipherment
          - client auth
    - metadata: {name: csr-tj2lx, creationTimestamp: '2026-01-15T11:51:00Z'}
      spec:
        signerName: kubernetes.io/kube-apiserver-client-kubelet
        username: system:serviceaccount:openshift-machine-config-operator:node-bootstrapper
        groups:
          - system:serviceaccounts
          - system:authenticated
        usages:
          - digital signature
          - key encipherment
          - client auth
  pods:
    - metadata:
        name: installer-6-cp-a
        namespace: openshift-kube-scheduler
        creationTimestamp: '2025-12-02T08:31:00Z'
        labels: {app: installer}
      spec:
        nodeName: cp-a
        containers:
          - {name: installer, image: 'lab.invalid/release@sha256:59374aa7'}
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
  configmaps:
    - metadata: {name: bootstrap, namespace: kube-system}
      data: {status: complete}
