---
# A control-plane node was lost, and several operators say so.
clusteroperators:
  - metadata: {name: etcd}
    spec: {}
    status: &degraded
      conditions:
        - &available {type: Available, status: "True", lastTransitionTime: &then "2024-08-01T08:00:00Z"}
        - type: Degraded
          status: "True"
          reason: Members_Unhealthy::NodeController_MasterNodesReady
          message: "MembersDegraded: 2 of 3 are up\nNodeControllerDegraded: control-2 does not answer"
          lastTransitionTime: *then
  - {metadata: {name: kube-apiserver}, spec: {}, status: *degraded}
  - metadata: {name: console}
    spec: {}
    status:
      conditions:
        - {type: Available, status: "False", reason: NoReplicas, lastTransitionTime: *then}
        # Some operators refuse with the reason that others give when all is well.
        - {type: Upgradeable, status: "False", reason: AsExpected, lastTransitionTime: *then}
  - metadata: {name: machine-config}
    spec: {}
    status:
      conditions:
        - *available
        - {type: Upgradeable, status: "False", reason: PoolUpdating, message: A pool is busy, lastTransitionTime: *then}
