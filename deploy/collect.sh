#!/bin/sh
# `make generate` writes this file from the rules.
# Collects all that an assessment of OpenShift 4 reads. It fails for the kinds that a cluster does not have: no harm.
oc get clusterversion version || exit
mkdir -p "${1:?Name a directory to collect into}" && cd "$1" || exit
oc adm inspect namespaces --all-namespaces --dest-dir=all-namespaces
oc adm inspect apirequestcounts.apiserver.openshift.io --all-namespaces --dest-dir=all-apirequestcounts.apiserver.openshift.io
oc adm inspect apiservices.apiregistration.k8s.io --all-namespaces --dest-dir=all-apiservices.apiregistration.k8s.io
oc adm inspect certificatesigningrequests.certificates.k8s.io --all-namespaces --dest-dir=all-certificatesigningrequests.certificates.k8s.io
oc adm inspect cloudcredentials.operator.openshift.io --all-namespaces --dest-dir=all-cloudcredentials.operator.openshift.io
oc adm inspect clusterextensions.olm.operatorframework.io --all-namespaces --dest-dir=all-clusterextensions.olm.operatorframework.io
oc adm inspect clusteroperators.config.openshift.io --all-namespaces --dest-dir=all-clusteroperators.config.openshift.io
oc adm inspect clusterrolebindings.rbac.authorization.k8s.io --all-namespaces --dest-dir=all-clusterrolebindings.rbac.authorization.k8s.io
oc adm inspect clusterroles.rbac.authorization.k8s.io --all-namespaces --dest-dir=all-clusterroles.rbac.authorization.k8s.io
oc adm inspect clusterserviceversions.operators.coreos.com --all-namespaces --dest-dir=all-clusterserviceversions.operators.coreos.com
oc adm inspect clusterversions.config.openshift.io --all-namespaces --dest-dir=all-clusterversions.config.openshift.io
oc adm inspect configs.samples.operator.openshift.io --all-namespaces --dest-dir=all-configs.samples.operator.openshift.io
oc adm inspect groups.user.openshift.io --all-namespaces --dest-dir=all-groups.user.openshift.io
oc adm inspect imagepruners.imageregistry.operator.openshift.io --all-namespaces --dest-dir=all-imagepruners.imageregistry.operator.openshift.io
oc adm inspect infrastructures.config.openshift.io --all-namespaces --dest-dir=all-infrastructures.config.openshift.io
oc adm inspect machineconfigpools.machineconfiguration.openshift.io --all-namespaces --dest-dir=all-machineconfigpools.machineconfiguration.openshift.io
oc adm inspect machineconfigs.machineconfiguration.openshift.io --all-namespaces --dest-dir=all-machineconfigs.machineconfiguration.openshift.io
oc adm inspect multiclusterhubs.operator.open-cluster-management.io --all-namespaces --dest-dir=all-multiclusterhubs.operator.open-cluster-management.io
oc adm inspect mutatingwebhookconfigurations.admissionregistration.k8s.io --all-namespaces --dest-dir=all-mutatingwebhookconfigurations.admissionregistration.k8s.io
oc adm inspect networks.operator.openshift.io --all-namespaces --dest-dir=all-networks.operator.openshift.io
oc adm inspect nodes --all-namespaces --dest-dir=all-nodes
oc adm inspect nodes.config.openshift.io --all-namespaces --dest-dir=all-nodes.config.openshift.io
oc adm inspect performanceprofiles.performance.openshift.io --all-namespaces --dest-dir=all-performanceprofiles.performance.openshift.io
oc adm inspect persistentvolumes --all-namespaces --dest-dir=all-persistentvolumes
oc adm inspect rolebindings.rbac.authorization.k8s.io --all-namespaces --dest-dir=all-rolebindings.rbac.authorization.k8s.io
oc adm inspect roles.rbac.authorization.k8s.io --all-namespaces --dest-dir=all-roles.rbac.authorization.k8s.io
oc adm inspect schedulers.config.openshift.io --all-namespaces --dest-dir=all-schedulers.config.openshift.io
oc adm inspect serviceaccounts --all-namespaces --dest-dir=all-serviceaccounts
oc adm inspect subscriptions.operators.coreos.com --all-namespaces --dest-dir=all-subscriptions.operators.coreos.com
oc adm inspect validatingwebhookconfigurations.admissionregistration.k8s.io --all-namespaces --dest-dir=all-validatingwebhookconfigurations.admissionregistration.k8s.io
oc adm inspect virtualmachineinstances.kubevirt.io --all-namespaces --dest-dir=all-virtualmachineinstances.kubevirt.io
exit 0
