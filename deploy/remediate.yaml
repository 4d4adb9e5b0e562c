# `make generate` writes this file from the rules.
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: ocp-upgrade-remediate
rules:
  - apiGroups:
      - ''
    resources:
      - configmaps
    verbs:
      - delete
      - get
      - list
  - apiGroups:
      - ''
    resources:
      - endpoints
    verbs:
      - get
  - apiGroups:
      - ''
    resources:
      - events
    verbs:
      - list
  - apiGroups:
      - ''
    resources:
      - limitranges
    verbs:
      - list
  - apiGroups:
      - ''
    resources:
      - namespaces
    verbs:
      - get
      - list
      - patch
  - apiGroups:
      - ''
    resources:
      - nodes
    verbs:
      - get
      - list
      - patch
  - apiGroups:
      - ''
    resources:
      - persistentvolumeclaims
    verbs:
      - get
  - apiGroups:
      - ''
    resources:
      - persistentvolumes
    verbs:
      - list
  - apiGroups:
      - ''
    resources:
      - pods
    verbs:
      - list
  - apiGroups:
      - ''
    resources:
      - pods/log
    verbs:
      - get
  - apiGroups:
      - ''
    resources:
      - resourcequotas
    verbs:
      - create
      - delete
      - get
      - list
  - apiGroups:
      - ''
    resources:
      - serviceaccounts
    verbs:
      - get
  - apiGroups:
      - ''
    resources:
      - services
    verbs:
      - get
      - list
  - apiGroups:
      - acid.zalan.do
    resources:
      - postgresqls
    verbs:
      - list
  - apiGroups:
      - admissionregistration.k8s.io
    resources:
      - mutatingwebhookconfigurations
    verbs:
      - get
      - list
      - patch
  - apiGroups:
      - admissionregistration.k8s.io
    resources:
      - validatingadmissionpolicies
    verbs:
      - list
  - apiGroups:
      - admissionregistration.k8s.io
    resources:
      - validatingwebhookconfigurations
    verbs:
      - get
      - list
      - patch
  - apiGroups:
      - apiextensions.k8s.io
    resources:
      - customresourcedefinitions
    verbs:
      - get
      - list
  - apiGroups:
      - apiregistration.k8s.io
    resources:
      - apiservices
    verbs:
      - list
  - apiGroups:
      - apiserver.openshift.io
    resources:
      - apirequestcounts
    verbs:
      - list
  - apiGroups:
      - apps
    resources:
      - daemonsets
    verbs:
      - get
      - list
      - patch
  - apiGroups:
      - apps
    resources:
      - deployments
    verbs:
      - list
  - apiGroups:
      - apps
    resources:
      - deployments
    resourceNames:
      - cluster-samples-operator
    verbs:
      - get
  - apiGroups:
      - apps
    resources:
      - statefulsets
    verbs:
      - list
  - apiGroups:
      - apps.openshift.io
    resources:
      - deploymentconfigs
    verbs:
      - list
  - apiGroups:
      - argoproj.io
    resources:
      - applications
    verbs:
      - list
  - apiGroups:
      - authorization.k8s.io
    resources:
      - subjectaccessreviews
    verbs:
      - create
  - apiGroups:
      - autoscaling.openshift.io
    resources:
      - clusterautoscalers
    verbs:
      - list
  - apiGroups:
      - batch
    resources:
      - cronjobs
    verbs:
      - list
  - apiGroups:
      - batch
    resources:
      - cronjobs
    resourceNames:
      - image-pruner
    verbs:
      - get
  - apiGroups:
      - batch
    resources:
      - jobs
    verbs:
      - delete
      - get
      - list
  - apiGroups:
      - certificates.k8s.io
    resources:
      - certificatesigningrequests
    verbs:
      - list
  - apiGroups:
      - cluster.x-k8s.io
    resources:
      - machines
    verbs:
      - list
  - apiGroups:
      - config.openshift.io
    resources:
      - clusterimagepolicies
    verbs:
      - create
      - delete
      - get
      - list
  - apiGroups:
      - config.openshift.io
    resources:
      - clusteroperators
    verbs:
      - list
  - apiGroups:
      - config.openshift.io
    resources:
      - clusteroperators
    resourceNames:
      - openshift-samples
    verbs:
      - get
  - apiGroups:
      - config.openshift.io
    resources:
      - clusterversions
    resourceNames:
      - version
    verbs:
      - get
      - patch
  - apiGroups:
      - config.openshift.io
    resources:
      - imagedigestmirrorsets
    verbs:
      - list
  - apiGroups:
      - config.openshift.io
    resources:
      - images
    resourceNames:
      - cluster
    verbs:
      - get
      - patch
  - apiGroups:
      - config.openshift.io
    resources:
      - infrastructures
    resourceNames:
      - cluster
    verbs:
      - get
  - apiGroups:
      - config.openshift.io
    resources:
      - nodes
    resourceNames:
      - cluster
    verbs:
      - get
      - patch
  - apiGroups:
      - config.openshift.io
    resources:
      - oauths
    verbs:
      - list
  - apiGroups:
      - config.openshift.io
    resources:
      - proxies
    resourceNames:
      - cluster
    verbs:
      - get
  - apiGroups:
      - config.openshift.io
    resources:
      - schedulers
    resourceNames:
      - cluster
    verbs:
      - get
  - apiGroups:
      - console.openshift.io
    resources:
      - consoleplugins
    verbs:
      - list
  - apiGroups:
      - discovery.k8s.io
    resources:
      - endpointslices
    verbs:
      - list
  - apiGroups:
      - hco.kubevirt.io
    resources:
      - hyperconvergeds
    verbs:
      - get
      - list
      - patch
  - apiGroups:
      - helm.toolkit.fluxcd.io
    resources:
      - helmreleases
    verbs:
      - list
  - apiGroups:
      - hypershift.openshift.io
    resources:
      - hostedclusters
    verbs:
      - list
  - apiGroups:
      - hypershift.openshift.io
    resources:
      - nodepools
    verbs:
      - list
  - apiGroups:
      - imageregistry.operator.openshift.io
    resources:
      - configs
    resourceNames:
      - cluster
    verbs:
      - get
      - patch
  - apiGroups:
      - imageregistry.operator.openshift.io
    resources:
      - imagepruners
    resourceNames:
      - cluster
    verbs:
      - get
      - patch
  - apiGroups:
      - kafka.strimzi.io
    resources:
      - kafkas
    verbs:
      - list
  - apiGroups:
      - kmm.sigs.x-k8s.io
    resources:
      - modules
    verbs:
      - list
  - apiGroups:
      - kubevirt.io
    resources:
      - virtualmachineinstances
    verbs:
      - list
  - apiGroups:
      - kubevirt.io
    resources:
      - virtualmachines
    verbs:
      - get
      - list
      - patch
  - apiGroups:
      - kustomize.toolkit.fluxcd.io
    resources:
      - kustomizations
    verbs:
      - list
  - apiGroups:
      - longhorn.io
    resources:
      - instancemanagers
    verbs:
      - list
  - apiGroups:
      - machine.openshift.io
    resources:
      - machinehealthchecks
    verbs:
      - get
      - list
  - apiGroups:
      - machine.openshift.io
    resources:
      - machinesets
    verbs:
      - list
  - apiGroups:
      - machineconfiguration.openshift.io
    resources:
      - containerruntimeconfigs
    verbs:
      - list
  - apiGroups:
      - machineconfiguration.openshift.io
    resources:
      - machineconfignodes
    verbs:
      - list
  - apiGroups:
      - machineconfiguration.openshift.io
    resources:
      - machineconfigpools
    verbs:
      - get
      - list
      - patch
  - apiGroups:
      - machineconfiguration.openshift.io
    resources:
      - machineconfigs
    verbs:
      - create
      - delete
      - get
      - list
      - patch
  - apiGroups:
      - metal3.io
    resources:
      - provisionings
    verbs:
      - list
  - apiGroups:
      - monitoring.coreos.com
    resources:
      - prometheuses/api
    resourceNames:
      - k8s
    verbs:
      - get
  - apiGroups:
      - olm.operatorframework.io
    resources:
      - clusterextensions
    verbs:
      - list
  - apiGroups:
      - operator.open-cluster-management.io
    resources:
      - multiclusterhubs
    verbs:
      - list
  - apiGroups:
      - operator.openshift.io
    resources:
      - authentications
    resourceNames:
      - cluster
    verbs:
      - get
      - patch
  - apiGroups:
      - operator.openshift.io
    resources:
      - cloudcredentials
    resourceNames:
      - cluster
    verbs:
      - get
      - patch
  - apiGroups:
      - operator.openshift.io
    resources:
      - clustercsidrivers
    resourceNames:
      - csi.vsphere.vmware.com
    verbs:
      - get
  - apiGroups:
      - operator.openshift.io
    resources:
      - consoles
    resourceNames:
      - cluster
    verbs:
      - get
      - patch
  - apiGroups:
      - operator.openshift.io
    resources:
      - csisnapshotcontrollers
    resourceNames:
      - cluster
    verbs:
      - get
      - patch
  - apiGroups:
      - operator.openshift.io
    resources:
      - dnses
    resourceNames:
      - default
    verbs:
      - get
      - patch
  - apiGroups:
      - operator.openshift.io
    resources:
      - etcds
    resourceNames:
      - cluster
    verbs:
      - get
      - patch
  - apiGroups:
      - operator.openshift.io
    resources:
      - imagecontentsourcepolicies
    verbs:
      - list
  - apiGroups:
      - operator.openshift.io
    resources:
      - ingresscontrollers
    verbs:
      - list
  - apiGroups:
      - operator.openshift.io
    resources:
      - kubeapiservers
    resourceNames:
      - cluster
    verbs:
      - get
      - patch
  - apiGroups:
      - operator.openshift.io
    resources:
      - kubecontrollermanagers
    resourceNames:
      - cluster
    verbs:
      - get
      - patch
  - apiGroups:
      - operator.openshift.io
    resources:
      - kubeschedulers
    resourceNames:
      - cluster
    verbs:
      - get
      - patch
  - apiGroups:
      - operator.openshift.io
    resources:
      - kubestorageversionmigrators
    resourceNames:
      - cluster
    verbs:
      - get
      - patch
  - apiGroups:
      - operator.openshift.io
    resources:
      - machineconfigurations
    verbs:
      - list
  - apiGroups:
      - operator.openshift.io
    resources:
      - machineconfigurations
    resourceNames:
      - cluster
    verbs:
      - get
      - patch
  - apiGroups:
      - operator.openshift.io
    resources:
      - networks
    verbs:
      - list
  - apiGroups:
      - operator.openshift.io
    resources:
      - networks
    resourceNames:
      - cluster
    verbs:
      - get
      - patch
  - apiGroups:
      - operator.openshift.io
    resources:
      - openshiftapiservers
    resourceNames:
      - cluster
    verbs:
      - get
      - patch
  - apiGroups:
      - operator.openshift.io
    resources:
      - openshiftcontrollermanagers
    resourceNames:
      - cluster
    verbs:
      - get
      - patch
  - apiGroups:
      - operator.openshift.io
    resources:
      - servicecas
    resourceNames:
      - cluster
    verbs:
      - get
      - patch
  - apiGroups:
      - operator.openshift.io
    resources:
      - storages
    resourceNames:
      - cluster
    verbs:
      - get
      - patch
  - apiGroups:
      - operators.coreos.com
    resources:
      - catalogsources
    verbs:
      - list
  - apiGroups:
      - operators.coreos.com
    resources:
      - clusterserviceversions
    verbs:
      - get
      - list
  - apiGroups:
      - operators.coreos.com
    resources:
      - installplans
    verbs:
      - get
      - list
      - patch
  - apiGroups:
      - operators.coreos.com
    resources:
      - subscriptions
    verbs:
      - get
      - list
      - patch
  - apiGroups:
      - performance.openshift.io
    resources:
      - performanceprofiles
    verbs:
      - list
  - apiGroups:
      - policy
    resources:
      - poddisruptionbudgets
    verbs:
      - get
      - list
      - patch
  - apiGroups:
      - policy.open-cluster-management.io
    resources:
      - configurationpolicies
    verbs:
      - list
  - apiGroups:
      - postgresql.cnpg.io
    resources:
      - clusters
    verbs:
      - list
  - apiGroups:
      - postgresql.k8s.enterprisedb.io
    resources:
      - clusters
    verbs:
      - list
  - apiGroups:
      - quota.openshift.io
    resources:
      - clusterresourcequotas
    verbs:
      - get
      - list
      - patch
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - clusterrolebindings
    verbs:
      - list
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - clusterroles
    verbs:
      - list
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - rolebindings
    verbs:
      - list
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - roles
    verbs:
      - list
  - apiGroups:
      - remediation.medik8s.io
    resources:
      - nodehealthchecks
    verbs:
      - get
      - list
      - patch
  - apiGroups:
      - route.openshift.io
    resources:
      - routes
    verbs:
      - list
  - apiGroups:
      - route.openshift.io
    resources:
      - routes
    resourceNames:
      - thanos-querier
    verbs:
      - get
  - apiGroups:
      - samples.operator.openshift.io
    resources:
      - configs
    resourceNames:
      - cluster
    verbs:
      - delete
      - get
      - patch
  - apiGroups:
      - security.openshift.io
    resources:
      - securitycontextconstraints
    verbs:
      - get
      - list
      - patch
  - apiGroups:
      - source.toolkit.fluxcd.io
    resources:
      - gitrepositories
    verbs:
      - list
  - apiGroups:
      - sriovnetwork.openshift.io
    resources:
      - sriovnetworknodepolicies
    verbs:
      - get
      - list
      - patch
  - apiGroups:
      - sriovnetwork.openshift.io
    resources:
      - sriovnetworknodestates
    verbs:
      - list
  - apiGroups:
      - storage.k8s.io
    resources:
      - csidrivers
    resourceNames:
      - csi.vsphere.vmware.com
    verbs:
      - get
  - apiGroups:
      - user.openshift.io
    resources:
      - groups
    verbs:
      - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: ocp-upgrade-remediate
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: ocp-upgrade-remediate
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: ocp-upgrade-remediate
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: ocp-upgrade-remediate
  namespace: kube-system
rules:
  - apiGroups:
      - ''
    resources:
      - configmaps
    verbs:
      - create
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - create
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    resourceNames:
      - ocp-upgrade-remediation
    verbs:
      - delete
      - get
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: ocp-upgrade-remediate
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: ocp-upgrade-remediate
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: ocp-upgrade-remediate
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: ocp-upgrade-remediate
  namespace: openshift-config
rules:
  - apiGroups:
      - ''
    resources:
      - configmaps
    resourceNames:
      - admin-acks
    verbs:
      - patch
  - apiGroups:
      - ''
    resources:
      - configmaps
    resourceNames:
      - unsupported-cert-rotation-config
    verbs:
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: ocp-upgrade-remediate
  namespace: openshift-config
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: ocp-upgrade-remediate
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: ocp-upgrade-remediate
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: ocp-upgrade-remediate
  namespace: openshift-image-registry
rules:
  - apiGroups:
      - batch
    resources:
      - jobs
    verbs:
      - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: ocp-upgrade-remediate
  namespace: openshift-image-registry
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: ocp-upgrade-remediate
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: ocp-upgrade-remediate
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: ocp-upgrade-remediate
  namespace: openshift-machine-api
rules:
  - apiGroups:
      - machine.openshift.io
    resources:
      - machinehealthchecks
    verbs:
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: ocp-upgrade-remediate
  namespace: openshift-machine-api
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: ocp-upgrade-remediate
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: ocp-upgrade-remediate
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: ocp-upgrade-remediate
  namespace: openshift-monitoring
rules:
  - apiGroups:
      - ''
    resources:
      - configmaps
    resourceNames:
      - cluster-monitoring-config
    verbs:
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: ocp-upgrade-remediate
  namespace: openshift-monitoring
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: ocp-upgrade-remediate
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: ocp-upgrade-remediate
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: ocp-upgrade-remediate
  namespace: openshift-user-workload-monitoring
rules:
  - apiGroups:
      - ''
    resources:
      - configmaps
    resourceNames:
      - user-workload-monitoring-config
    verbs:
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: ocp-upgrade-remediate
  namespace: openshift-user-workload-monitoring
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: ocp-upgrade-remediate
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: ocp-upgrade-remediate
