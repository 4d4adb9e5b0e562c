# `make generate` writes this file from the rules.
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: ocp-upgrade-assess
rules:
  - apiGroups:
      - ''
    resources:
      - configmaps
    verbs:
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
  - apiGroups:
      - ''
    resources:
      - nodes
    verbs:
      - list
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
      - list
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
      - list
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
      - list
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
      - list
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
  - apiGroups:
      - imageregistry.operator.openshift.io
    resources:
      - imagepruners
    resourceNames:
      - cluster
    verbs:
      - get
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
      - list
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
      - list
  - apiGroups:
      - machineconfiguration.openshift.io
    resources:
      - machineconfigs
    verbs:
      - get
      - list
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
  - apiGroups:
      - operator.openshift.io
    resources:
      - cloudcredentials
    resourceNames:
      - cluster
    verbs:
      - get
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
  - apiGroups:
      - operator.openshift.io
    resources:
      - csisnapshotcontrollers
    resourceNames:
      - cluster
    verbs:
      - get
  - apiGroups:
      - operator.openshift.io
    resources:
      - dnses
    resourceNames:
      - default
    verbs:
      - get
  - apiGroups:
      - operator.openshift.io
    resources:
      - etcds
    resourceNames:
      - cluster
    verbs:
      - get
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
  - apiGroups:
      - operator.openshift.io
    resources:
      - kubecontrollermanagers
    resourceNames:
      - cluster
    verbs:
      - get
  - apiGroups:
      - operator.openshift.io
    resources:
      - kubeschedulers
    resourceNames:
      - cluster
    verbs:
      - get
  - apiGroups:
      - operator.openshift.io
    resources:
      - kubestorageversionmigrators
    resourceNames:
      - cluster
    verbs:
      - get
  - apiGroups:
      - operator.openshift.io
    resources:
      - machineconfigurations
    verbs:
      - list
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
  - apiGroups:
      - operator.openshift.io
    resources:
      - openshiftapiservers
    resourceNames:
      - cluster
    verbs:
      - get
  - apiGroups:
      - operator.openshift.io
    resources:
      - openshiftcontrollermanagers
    resourceNames:
      - cluster
    verbs:
      - get
  - apiGroups:
      - operator.openshift.io
    resources:
      - servicecas
    resourceNames:
      - cluster
    verbs:
      - get
  - apiGroups:
      - operator.openshift.io
    resources:
      - storages
    resourceNames:
      - cluster
    verbs:
      - get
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
      - list
  - apiGroups:
      - operators.coreos.com
    resources:
      - subscriptions
    verbs:
      - list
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
      - list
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
      - list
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
      - list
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
      - get
  - apiGroups:
      - security.openshift.io
    resources:
      - securitycontextconstraints
    verbs:
      - get
      - list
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
      - list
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
  name: ocp-upgrade-assess
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: ocp-upgrade-assess
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: ocp-upgrade-assess
