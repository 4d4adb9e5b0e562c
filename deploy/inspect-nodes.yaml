# `make generate` writes this file from the rules.
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: ocp-upgrade-inspect-nodes
rules:
  - apiGroups:
      - ''
    resources:
      - pods
    verbs:
      - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: ocp-upgrade-inspect-nodes
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: ocp-upgrade-inspect-nodes
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: ocp-upgrade-inspect-nodes
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: ocp-upgrade-inspect-nodes
  namespace: openshift-machine-config-operator
rules:
  - apiGroups:
      - ''
    resources:
      - pods/exec
    verbs:
      - create
      - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: ocp-upgrade-inspect-nodes
  namespace: openshift-machine-config-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: ocp-upgrade-inspect-nodes
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: ocp-upgrade-inspect-nodes
