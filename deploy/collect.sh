#!/bin/sh
# `make generate` writes this file from the rules.
# Collects all that an assessment of OpenShift 4 reads.
# After the directory, name any further kinds that your own rules read, such as routes.route.openshift.io.
: "${1:?Name a directory to collect into}"
# oc deletes nothing from a used directory, so objects that have gone would still be assessed.
if [ -n "$(ls -A -- "$1" 2>/dev/null)" ]; then
  echo "$1 is not empty. Name a new directory." >&2
  exit 1
fi
oc get clusterversion version || exit
umask 077
# oc must still find a kubeconfig with a relative path once the directory has changed.
KUBECONFIG=$(printf %s "${KUBECONFIG-}" |
  here=$PWD awk -v RS=: '{ printf "%s%s", (NR > 1 ? ":" : ""), (/^[^\/]/ ? ENVIRON["here"] "/" $0 : $0) }')
mkdir -p -- "$1" && cd -- "$1" && chmod 700 . || exit
shift
# What no rule reads is taken out again, also when the script is interrupted. Kinds that you name stay whole.
named=" $* "
is_named() {
  case $named in *" $1 "* | *" $1."*) ;; *) return 1 ;; esac
}
is_tenants() {
  case ${1#*/namespaces/} in openshift/* | openshift-* | kube-*) return 1 ;; esac
}
# For YAML as oc writes it. Where a line's `key` and `column` meet the condition, the key's value becomes null.
# Both passes count columns as in a single object, also in a list.
blank() {
  awk '
    { match($0, /^ *(- )?/); start = RLENGTH; key = substr($0, start + 1); sub(/:( .*)?$/, "", key) }
    /^items:$/ { listed = 2 }
    { column = start - listed; applied = column == 4 && key == "kubectl.kubernetes.io/last-applied-configuration" }
    NR == FNR {
      if (key == "contents") contents = FNR
      if (key == "path" && index($0, "path: /etc/crio/crio.conf.d/")) {
        drop_ins++
        for (line = contents; contents && line < FNR; line++) drop_in[line] = 1
      }
      if (key == "path") { paths++; contents = 0 }
      next
    }
    within && (start > level || $0 == "" || index($0, sprintf("%" level "s", "") "- ") == 1) { next }
    { within = 0 }
    column == 0 { part = key }
    '"$2"' { print substr($0, 1, start) key (applied ? ": \"\"" : ": null"); within = 1; level = start; next }
    { print }
  ' "$1" "$1" >"$1.new" && mv "$1.new" "$1" || untrimmed=yes
}
trim() {
  trap '' HUP INT TERM
  untrimmed=
  for place in */namespaces/*/; do
    rm -rf "$place"core/secrets "$place"core/secrets.yaml "$place"build.openshift.io/*.yaml
    is_tenants "$place" || continue
    for file in "$place"core/configmaps.yaml "$place"core/configmaps/*.yaml; do
      if [ -f "$file" ] && ! is_named configmaps; then
        blank "$file" 'applied || column == 0 && key ~ /^(data|binaryData)$/'
      fi
    done
    # An application's log is read only for the denied requests of a pod that crashes.
    for pod in "$place"pods/*/; do
      if grep -qsE 'restartCount: [1-9]|CrashLoopBackOff' "$pod"*.yaml; then
        for log in "$pod"*/*/logs/*.log; do
          [ ! -s "$log" ] || grep -qiE 'forbid|cannot|grant|403' "$log" || echo "This log has no denial." >"$log"
        done
      else
        rm -rf "$pod"*/
      fi
    done
  done
  # Their files hold the pull secret. Only CRI-O's settings are read, and a fix needs a MachineConfig of those whole.
  group=cluster-scoped-resources/machineconfiguration.openshift.io
  for file in */"$group"/machineconfigs.yaml */"$group"/machineconfigs/*.yaml; do
    if [ -f "$file" ] && ! is_named machineconfigs; then
      blank "$file" '!(drop_ins && paths == 1) && (applied || part == "spec" && !(FNR in drop_in) &&
        key ~ /^(contents|append|source|inline|keyFile|httpHeaders|passwordHash)$/)'
    fi
  done
  is_named controllerconfigs || rm -rf ./*/"$group"/controllerconfigs*
  for kind in configmaps machineconfigs; do
    is_named "$kind" || echo "$kind"
  done >trimmed.txt
  if [ "$untrimmed" ]; then
    echo "Some files could not be trimmed, so the gather may hold the pull secret." >&2
    exit 1
  fi
}
trap trim EXIT
trap 'exit 1' HUP INT TERM
# This list tells a kind that the cluster does not have from one that could not be collected.
oc api-resources -o name >api-resources.txt || rm -f api-resources.txt
lacks() {
  grep -qsx nodes api-resources.txt && ! grep -Fqx "$1" api-resources.txt
}
failed() {
  status=$?
  if [ ! -f api-resources.txt ] || grep -Fqx "$1" api-resources.txt; then
    echo "$1 ended with status $status" >>failures.txt
  fi
}
lacks namespaces || oc adm inspect namespaces --all-namespaces --dest-dir=all-namespaces || failed namespaces
lacks apirequestcounts.apiserver.openshift.io || oc adm inspect apirequestcounts.apiserver.openshift.io --all-namespaces --dest-dir=all-apirequestcounts.apiserver.openshift.io || failed apirequestcounts.apiserver.openshift.io
lacks apiservices.apiregistration.k8s.io || oc adm inspect apiservices.apiregistration.k8s.io --all-namespaces --dest-dir=all-apiservices.apiregistration.k8s.io || failed apiservices.apiregistration.k8s.io
lacks authentications.operator.openshift.io || oc adm inspect authentications.operator.openshift.io --all-namespaces --dest-dir=all-authentications.operator.openshift.io || failed authentications.operator.openshift.io
lacks catalogsources.operators.coreos.com || oc adm inspect catalogsources.operators.coreos.com --all-namespaces --dest-dir=all-catalogsources.operators.coreos.com || failed catalogsources.operators.coreos.com
lacks certificatesigningrequests.certificates.k8s.io || oc adm inspect certificatesigningrequests.certificates.k8s.io --all-namespaces --dest-dir=all-certificatesigningrequests.certificates.k8s.io || failed certificatesigningrequests.certificates.k8s.io
lacks cloudcredentials.operator.openshift.io || oc adm inspect cloudcredentials.operator.openshift.io --all-namespaces --dest-dir=all-cloudcredentials.operator.openshift.io || failed cloudcredentials.operator.openshift.io
lacks clusterautoscalers.autoscaling.openshift.io || oc adm inspect clusterautoscalers.autoscaling.openshift.io --all-namespaces --dest-dir=all-clusterautoscalers.autoscaling.openshift.io || failed clusterautoscalers.autoscaling.openshift.io
lacks clustercsidrivers.operator.openshift.io || oc adm inspect clustercsidrivers.operator.openshift.io --all-namespaces --dest-dir=all-clustercsidrivers.operator.openshift.io || failed clustercsidrivers.operator.openshift.io
lacks clusterextensions.olm.operatorframework.io || oc adm inspect clusterextensions.olm.operatorframework.io --all-namespaces --dest-dir=all-clusterextensions.olm.operatorframework.io || failed clusterextensions.olm.operatorframework.io
lacks clusterimagepolicies.config.openshift.io || oc adm inspect clusterimagepolicies.config.openshift.io --all-namespaces --dest-dir=all-clusterimagepolicies.config.openshift.io || failed clusterimagepolicies.config.openshift.io
lacks clusteroperators.config.openshift.io || oc adm inspect clusteroperators.config.openshift.io --all-namespaces --dest-dir=all-clusteroperators.config.openshift.io || failed clusteroperators.config.openshift.io
lacks clusterresourcequotas.quota.openshift.io || oc adm inspect clusterresourcequotas.quota.openshift.io --all-namespaces --dest-dir=all-clusterresourcequotas.quota.openshift.io || failed clusterresourcequotas.quota.openshift.io
lacks clusterrolebindings.rbac.authorization.k8s.io || oc adm inspect clusterrolebindings.rbac.authorization.k8s.io --all-namespaces --dest-dir=all-clusterrolebindings.rbac.authorization.k8s.io || failed clusterrolebindings.rbac.authorization.k8s.io
lacks clusterroles.rbac.authorization.k8s.io || oc adm inspect clusterroles.rbac.authorization.k8s.io --all-namespaces --dest-dir=all-clusterroles.rbac.authorization.k8s.io || failed clusterroles.rbac.authorization.k8s.io
lacks clusters.postgresql.cnpg.io || oc adm inspect clusters.postgresql.cnpg.io --all-namespaces --dest-dir=all-clusters.postgresql.cnpg.io || failed clusters.postgresql.cnpg.io
lacks clusters.postgresql.k8s.enterprisedb.io || oc adm inspect clusters.postgresql.k8s.enterprisedb.io --all-namespaces --dest-dir=all-clusters.postgresql.k8s.enterprisedb.io || failed clusters.postgresql.k8s.enterprisedb.io
lacks clusterserviceversions.operators.coreos.com || oc adm inspect clusterserviceversions.operators.coreos.com --all-namespaces --dest-dir=all-clusterserviceversions.operators.coreos.com || failed clusterserviceversions.operators.coreos.com
lacks clusterversions.config.openshift.io || oc adm inspect clusterversions.config.openshift.io --all-namespaces --dest-dir=all-clusterversions.config.openshift.io || failed clusterversions.config.openshift.io
lacks configs.imageregistry.operator.openshift.io || oc adm inspect configs.imageregistry.operator.openshift.io --all-namespaces --dest-dir=all-configs.imageregistry.operator.openshift.io || failed configs.imageregistry.operator.openshift.io
lacks configs.samples.operator.openshift.io || oc adm inspect configs.samples.operator.openshift.io --all-namespaces --dest-dir=all-configs.samples.operator.openshift.io || failed configs.samples.operator.openshift.io
lacks consoleplugins.console.openshift.io || oc adm inspect consoleplugins.console.openshift.io --all-namespaces --dest-dir=all-consoleplugins.console.openshift.io || failed consoleplugins.console.openshift.io
lacks consoles.operator.openshift.io || oc adm inspect consoles.operator.openshift.io --all-namespaces --dest-dir=all-consoles.operator.openshift.io || failed consoles.operator.openshift.io
lacks containerruntimeconfigs.machineconfiguration.openshift.io || oc adm inspect containerruntimeconfigs.machineconfiguration.openshift.io --all-namespaces --dest-dir=all-containerruntimeconfigs.machineconfiguration.openshift.io || failed containerruntimeconfigs.machineconfiguration.openshift.io
lacks csidrivers.storage.k8s.io || oc adm inspect csidrivers.storage.k8s.io --all-namespaces --dest-dir=all-csidrivers.storage.k8s.io || failed csidrivers.storage.k8s.io
lacks csisnapshotcontrollers.operator.openshift.io || oc adm inspect csisnapshotcontrollers.operator.openshift.io --all-namespaces --dest-dir=all-csisnapshotcontrollers.operator.openshift.io || failed csisnapshotcontrollers.operator.openshift.io
lacks customresourcedefinitions.apiextensions.k8s.io || oc adm inspect customresourcedefinitions.apiextensions.k8s.io --all-namespaces --dest-dir=all-customresourcedefinitions.apiextensions.k8s.io || failed customresourcedefinitions.apiextensions.k8s.io
lacks dnses.operator.openshift.io || oc adm inspect dnses.operator.openshift.io --all-namespaces --dest-dir=all-dnses.operator.openshift.io || failed dnses.operator.openshift.io
lacks etcds.operator.openshift.io || oc adm inspect etcds.operator.openshift.io --all-namespaces --dest-dir=all-etcds.operator.openshift.io || failed etcds.operator.openshift.io
lacks groups.user.openshift.io || oc adm inspect groups.user.openshift.io --all-namespaces --dest-dir=all-groups.user.openshift.io || failed groups.user.openshift.io
lacks hostedclusters.hypershift.openshift.io || oc adm inspect hostedclusters.hypershift.openshift.io --all-namespaces --dest-dir=all-hostedclusters.hypershift.openshift.io || failed hostedclusters.hypershift.openshift.io
lacks hyperconvergeds.hco.kubevirt.io || oc adm inspect hyperconvergeds.hco.kubevirt.io --all-namespaces --dest-dir=all-hyperconvergeds.hco.kubevirt.io || failed hyperconvergeds.hco.kubevirt.io
lacks imagecontentsourcepolicies.operator.openshift.io || oc adm inspect imagecontentsourcepolicies.operator.openshift.io --all-namespaces --dest-dir=all-imagecontentsourcepolicies.operator.openshift.io || failed imagecontentsourcepolicies.operator.openshift.io
lacks imagedigestmirrorsets.config.openshift.io || oc adm inspect imagedigestmirrorsets.config.openshift.io --all-namespaces --dest-dir=all-imagedigestmirrorsets.config.openshift.io || failed imagedigestmirrorsets.config.openshift.io
lacks imagepruners.imageregistry.operator.openshift.io || oc adm inspect imagepruners.imageregistry.operator.openshift.io --all-namespaces --dest-dir=all-imagepruners.imageregistry.operator.openshift.io || failed imagepruners.imageregistry.operator.openshift.io
lacks images.config.openshift.io || oc adm inspect images.config.openshift.io --all-namespaces --dest-dir=all-images.config.openshift.io || failed images.config.openshift.io
lacks infrastructures.config.openshift.io || oc adm inspect infrastructures.config.openshift.io --all-namespaces --dest-dir=all-infrastructures.config.openshift.io || failed infrastructures.config.openshift.io
lacks ingresscontrollers.operator.openshift.io || oc adm inspect ingresscontrollers.operator.openshift.io --all-namespaces --dest-dir=all-ingresscontrollers.operator.openshift.io || failed ingresscontrollers.operator.openshift.io
lacks installplans.operators.coreos.com || oc adm inspect installplans.operators.coreos.com --all-namespaces --dest-dir=all-installplans.operators.coreos.com || failed installplans.operators.coreos.com
lacks instancemanagers.longhorn.io || oc adm inspect instancemanagers.longhorn.io --all-namespaces --dest-dir=all-instancemanagers.longhorn.io || failed instancemanagers.longhorn.io
lacks kafkas.kafka.strimzi.io || oc adm inspect kafkas.kafka.strimzi.io --all-namespaces --dest-dir=all-kafkas.kafka.strimzi.io || failed kafkas.kafka.strimzi.io
lacks kubeapiservers.operator.openshift.io || oc adm inspect kubeapiservers.operator.openshift.io --all-namespaces --dest-dir=all-kubeapiservers.operator.openshift.io || failed kubeapiservers.operator.openshift.io
lacks kubecontrollermanagers.operator.openshift.io || oc adm inspect kubecontrollermanagers.operator.openshift.io --all-namespaces --dest-dir=all-kubecontrollermanagers.operator.openshift.io || failed kubecontrollermanagers.operator.openshift.io
lacks kubeschedulers.operator.openshift.io || oc adm inspect kubeschedulers.operator.openshift.io --all-namespaces --dest-dir=all-kubeschedulers.operator.openshift.io || failed kubeschedulers.operator.openshift.io
lacks kubestorageversionmigrators.operator.openshift.io || oc adm inspect kubestorageversionmigrators.operator.openshift.io --all-namespaces --dest-dir=all-kubestorageversionmigrators.operator.openshift.io || failed kubestorageversionmigrators.operator.openshift.io
lacks limitranges || oc adm inspect limitranges --all-namespaces --dest-dir=all-limitranges || failed limitranges
lacks machineconfignodes.machineconfiguration.openshift.io || oc adm inspect machineconfignodes.machineconfiguration.openshift.io --all-namespaces --dest-dir=all-machineconfignodes.machineconfiguration.openshift.io || failed machineconfignodes.machineconfiguration.openshift.io
lacks machineconfigpools.machineconfiguration.openshift.io || oc adm inspect machineconfigpools.machineconfiguration.openshift.io --all-namespaces --dest-dir=all-machineconfigpools.machineconfiguration.openshift.io || failed machineconfigpools.machineconfiguration.openshift.io
lacks machineconfigs.machineconfiguration.openshift.io || oc adm inspect machineconfigs.machineconfiguration.openshift.io --all-namespaces --dest-dir=all-machineconfigs.machineconfiguration.openshift.io || failed machineconfigs.machineconfiguration.openshift.io
lacks machineconfigurations.operator.openshift.io || oc adm inspect machineconfigurations.operator.openshift.io --all-namespaces --dest-dir=all-machineconfigurations.operator.openshift.io || failed machineconfigurations.operator.openshift.io
lacks machinehealthchecks.machine.openshift.io || oc adm inspect machinehealthchecks.machine.openshift.io --all-namespaces --dest-dir=all-machinehealthchecks.machine.openshift.io || failed machinehealthchecks.machine.openshift.io
lacks machines.cluster.x-k8s.io || oc adm inspect machines.cluster.x-k8s.io --all-namespaces --dest-dir=all-machines.cluster.x-k8s.io || failed machines.cluster.x-k8s.io
lacks machinesets.machine.openshift.io || oc adm inspect machinesets.machine.openshift.io --all-namespaces --dest-dir=all-machinesets.machine.openshift.io || failed machinesets.machine.openshift.io
lacks modules.kmm.sigs.x-k8s.io || oc adm inspect modules.kmm.sigs.x-k8s.io --all-namespaces --dest-dir=all-modules.kmm.sigs.x-k8s.io || failed modules.kmm.sigs.x-k8s.io
lacks multiclusterhubs.operator.open-cluster-management.io || oc adm inspect multiclusterhubs.operator.open-cluster-management.io --all-namespaces --dest-dir=all-multiclusterhubs.operator.open-cluster-management.io || failed multiclusterhubs.operator.open-cluster-management.io
lacks mutatingwebhookconfigurations.admissionregistration.k8s.io || oc adm inspect mutatingwebhookconfigurations.admissionregistration.k8s.io --all-namespaces --dest-dir=all-mutatingwebhookconfigurations.admissionregistration.k8s.io || failed mutatingwebhookconfigurations.admissionregistration.k8s.io
lacks networks.operator.openshift.io || oc adm inspect networks.operator.openshift.io --all-namespaces --dest-dir=all-networks.operator.openshift.io || failed networks.operator.openshift.io
lacks nodehealthchecks.remediation.medik8s.io || oc adm inspect nodehealthchecks.remediation.medik8s.io --all-namespaces --dest-dir=all-nodehealthchecks.remediation.medik8s.io || failed nodehealthchecks.remediation.medik8s.io
lacks nodepools.hypershift.openshift.io || oc adm inspect nodepools.hypershift.openshift.io --all-namespaces --dest-dir=all-nodepools.hypershift.openshift.io || failed nodepools.hypershift.openshift.io
lacks nodes || oc adm inspect nodes --all-namespaces --dest-dir=all-nodes || failed nodes
lacks nodes.config.openshift.io || oc adm inspect nodes.config.openshift.io --all-namespaces --dest-dir=all-nodes.config.openshift.io || failed nodes.config.openshift.io
lacks oauths.config.openshift.io || oc adm inspect oauths.config.openshift.io --all-namespaces --dest-dir=all-oauths.config.openshift.io || failed oauths.config.openshift.io
lacks openshiftapiservers.operator.openshift.io || oc adm inspect openshiftapiservers.operator.openshift.io --all-namespaces --dest-dir=all-openshiftapiservers.operator.openshift.io || failed openshiftapiservers.operator.openshift.io
lacks openshiftcontrollermanagers.operator.openshift.io || oc adm inspect openshiftcontrollermanagers.operator.openshift.io --all-namespaces --dest-dir=all-openshiftcontrollermanagers.operator.openshift.io || failed openshiftcontrollermanagers.operator.openshift.io
lacks performanceprofiles.performance.openshift.io || oc adm inspect performanceprofiles.performance.openshift.io --all-namespaces --dest-dir=all-performanceprofiles.performance.openshift.io || failed performanceprofiles.performance.openshift.io
lacks persistentvolumes || oc adm inspect persistentvolumes --all-namespaces --dest-dir=all-persistentvolumes || failed persistentvolumes
lacks postgresqls.acid.zalan.do || oc adm inspect postgresqls.acid.zalan.do --all-namespaces --dest-dir=all-postgresqls.acid.zalan.do || failed postgresqls.acid.zalan.do
lacks provisionings.metal3.io || oc adm inspect provisionings.metal3.io --all-namespaces --dest-dir=all-provisionings.metal3.io || failed provisionings.metal3.io
lacks proxies.config.openshift.io || oc adm inspect proxies.config.openshift.io --all-namespaces --dest-dir=all-proxies.config.openshift.io || failed proxies.config.openshift.io
lacks resourcequotas || oc adm inspect resourcequotas --all-namespaces --dest-dir=all-resourcequotas || failed resourcequotas
lacks rolebindings.rbac.authorization.k8s.io || oc adm inspect rolebindings.rbac.authorization.k8s.io --all-namespaces --dest-dir=all-rolebindings.rbac.authorization.k8s.io || failed rolebindings.rbac.authorization.k8s.io
lacks roles.rbac.authorization.k8s.io || oc adm inspect roles.rbac.authorization.k8s.io --all-namespaces --dest-dir=all-roles.rbac.authorization.k8s.io || failed roles.rbac.authorization.k8s.io
lacks routes.route.openshift.io || oc adm inspect routes.route.openshift.io --all-namespaces --dest-dir=all-routes.route.openshift.io || failed routes.route.openshift.io
lacks schedulers.config.openshift.io || oc adm inspect schedulers.config.openshift.io --all-namespaces --dest-dir=all-schedulers.config.openshift.io || failed schedulers.config.openshift.io
lacks securitycontextconstraints.security.openshift.io || oc adm inspect securitycontextconstraints.security.openshift.io --all-namespaces --dest-dir=all-securitycontextconstraints.security.openshift.io || failed securitycontextconstraints.security.openshift.io
lacks serviceaccounts || oc adm inspect serviceaccounts --all-namespaces --dest-dir=all-serviceaccounts || failed serviceaccounts
lacks servicecas.operator.openshift.io || oc adm inspect servicecas.operator.openshift.io --all-namespaces --dest-dir=all-servicecas.operator.openshift.io || failed servicecas.operator.openshift.io
lacks sriovnetworknodepolicies.sriovnetwork.openshift.io || oc adm inspect sriovnetworknodepolicies.sriovnetwork.openshift.io --all-namespaces --dest-dir=all-sriovnetworknodepolicies.sriovnetwork.openshift.io || failed sriovnetworknodepolicies.sriovnetwork.openshift.io
lacks sriovnetworknodestates.sriovnetwork.openshift.io || oc adm inspect sriovnetworknodestates.sriovnetwork.openshift.io --all-namespaces --dest-dir=all-sriovnetworknodestates.sriovnetwork.openshift.io || failed sriovnetworknodestates.sriovnetwork.openshift.io
lacks storages.operator.openshift.io || oc adm inspect storages.operator.openshift.io --all-namespaces --dest-dir=all-storages.operator.openshift.io || failed storages.operator.openshift.io
lacks subscriptions.operators.coreos.com || oc adm inspect subscriptions.operators.coreos.com --all-namespaces --dest-dir=all-subscriptions.operators.coreos.com || failed subscriptions.operators.coreos.com
lacks validatingadmissionpolicies.admissionregistration.k8s.io || oc adm inspect validatingadmissionpolicies.admissionregistration.k8s.io --all-namespaces --dest-dir=all-validatingadmissionpolicies.admissionregistration.k8s.io || failed validatingadmissionpolicies.admissionregistration.k8s.io
lacks validatingwebhookconfigurations.admissionregistration.k8s.io || oc adm inspect validatingwebhookconfigurations.admissionregistration.k8s.io --all-namespaces --dest-dir=all-validatingwebhookconfigurations.admissionregistration.k8s.io || failed validatingwebhookconfigurations.admissionregistration.k8s.io
lacks virtualmachineinstances.kubevirt.io || oc adm inspect virtualmachineinstances.kubevirt.io --all-namespaces --dest-dir=all-virtualmachineinstances.kubevirt.io || failed virtualmachineinstances.kubevirt.io
lacks virtualmachines.kubevirt.io || oc adm inspect virtualmachines.kubevirt.io --all-namespaces --dest-dir=all-virtualmachines.kubevirt.io || failed virtualmachines.kubevirt.io
save() {
  file=$1 namespace=$2 selector=$3 container=$4
  shift 4
  for pod in $(oc get pods -n "$namespace" -l "$selector" -o name); do
    mkdir -p "${file%/*}" && oc exec -n "$namespace" "$pod" -c "$container" -- "$@" >"$file"
    [ -s "$file" ] && return
    echo "$file could not be taken from $pod" >>failures.txt
  done
}
save monitoring/prometheus/rules.json openshift-monitoring prometheus=k8s prometheus \
  curl -sf 'http://localhost:9090/api/v1/rules?type=alert'
save monitoring/node_metrics.json openshift-monitoring prometheus=k8s prometheus \
  curl -sf http://localhost:9090/api/v1/query --data-urlencode 'query=label_replace(max by (instance, mountpoint) (node_filesystem_size_bytes{mountpoint=~"/boot|/sysroot"}), "fact", "fs_size", "", "") or label_replace(max by (instance, mountpoint) (node_filesystem_avail_bytes{mountpoint=~"/boot|/sysroot"}), "fact", "fs_free", "", "") or label_replace(max by (instance, model_name) (node_cpu_info), "fact", "cpu_model", "", "") or label_replace(max by (node) (mcd_local_unsupported_packages), "fact", "packages", "", "") or label_replace(max by (node) (mcd_config_drift), "fact", "drift", "", "")'
save etcd_info/endpoint_status.json openshift-etcd app=etcd etcdctl etcdctl endpoint status -w json
save etcd_info/endpoint_health.json openshift-etcd app=etcd etcdctl etcdctl endpoint health -w json
save etcd_info/member_list.json openshift-etcd app=etcd etcdctl etcdctl member list -w json
save etcd_info/alarm_list.json openshift-etcd app=etcd etcdctl etcdctl alarm list -w json
for kind in "$@"; do
  [ -d "all-$kind" ] || oc adm inspect "$kind" --all-namespaces "--dest-dir=all-$kind" || failed "$kind"
done
if [ -f failures.txt ]; then
  echo "These inspections had errors. The assessment says if it lacks anything because of them." >&2
  cat failures.txt >&2
fi
