# Errors of the cluster's configuration, which an operator, a pod or a node can report.
# KnownError in ../known_errors.py describes the fields.
---
- match: (?:global|cluster|parse|parsing|decode|invalid|merge)[\w ]{0,20} pull[ -]?secret
  example: "failed to parse the pull secret: invalid character"
  evidence: The global pull secret is the Secret openshift-config/pull-secret.
  cause: The Secret openshift-config/pull-secret cannot be used.
  root: Secret openshift-config/pull-secret
  cure: Correct the Secret's .dockerconfigjson, which must be valid JSON with auths as its only key.
  steps:
    - &save_pull_secret
      to: To save the pull secret as the file .dockerconfigjson
      oc: extract secret/pull-secret -n openshift-config --to=.
    - &load_pull_secret
      to: Once you have corrected the file
      oc: set data secret/pull-secret -n openshift-config --from-file=.dockerconfigjson

- match: short-name|short name|unauthorized|denied|manifest unknown|name unknown|not found|unqualified-search
  also: ^The image is (?P<image>(?!localhost/|[^/ ]*[.:][^/ ]*/)\S+)\.$
  about: pod
  example: |-
    The image is shop/web:1.
    Failed to pull image "shop/web:1": unauthorized: Please login to the Red Hat Registry
  cause: The image $image names no registry, and the node does not find it in the registries that it searches.
  cure: Put the registry in the image's name.
  steps:
    - to: If the image is on Docker Hub
      oc: set image $workload $container=docker.io/$image -n $namespace
  rules: [short_image_names]

- match: Source image rejected|rejected by policy|is blocked in /etc/containers|SignatureValidationFailed
  unless: signature was required|cryptographic signature
  example: "Source image rejected: Running image docker://quay.io/a/b is rejected by policy."
  evidence: The nodes' image policy comes from registrySources in images.config.openshift.io/cluster.
  cause: The cluster's image policy forbids the image's registry.
  cure: Add the registry to allowedRegistries, or take it out of blockedRegistries.
  steps: [{to: To change the policy, oc: edit images.config.openshift.io cluster}]
  rules: ["registry_policy:cluster"]

- match: signature was required|cryptographic signature verification failed
  example: "Source image rejected: A signature was required, but no signature exists"
  cause: An image policy asks for a signature that the registry does not have.
  cure: >-
    If the image comes from a mirror, mirror it again with its Sigstore signatures. Otherwise correct the key or the
    scope of the policy that covers the image.
  steps: [{to: To list the policies, oc: get clusterimagepolicies}]
  rules: [image_policy_conflict]

- match: Mirrors also failed
  unless: "Mirrors also failed.{0,600}?(?:x509|unauthorized|authentication required).{0,600}\\]\\)"
  example: "(Mirrors also failed: [mirror.example.com/ocp: manifest unknown]): quay.io/a/b: i/o timeout"
  evidence: The nodes' mirrors come from the ImageDigestMirrorSets and ImageContentSourcePolicies.
  cause: Neither the mirror nor the image's own registry gives the image.
  cure: Copy the release's images to the mirror, and check that the nodes can reach and trust the mirror.
  steps: [{to: To see the mirrors, oc: "get imagedigestmirrorsets,imagecontentsourcepolicies -o yaml"}]
  rules: [release_not_mirrored]

- match: (?:pull(?:ing)? image|ErrImagePull|reading manifest|pinging container registry|auth token|docker://).{0,600}x509
  example: "pinging container registry mirror.example.com: x509: certificate signed by unknown authority"
  cause: The node does not trust the registry's certificate.
  cure: >-
    Renew the certificate if it has expired. Otherwise put its CA, under the registry's host name, in the ConfigMap
    that spec.additionalTrustedCA of images.config.openshift.io/cluster names.
  steps: [{to: To see which ConfigMap that is, oc: get images.config.openshift.io cluster -o yaml}]

- match: |-
    (?:pull(?:ing)? image|ErrImagePull|reading manifest|pinging container registry|auth token|docker://)
    .{0,600}(?:unauthorized|authentication required|invalid username/password)
  unless: ^The pod (?!openshift-|kube-)\S+/
  example: "reading manifest sha256:0a in quay.io/a/b: unauthorized"
  evidence: Nodes log in to registries with the Secret openshift-config/pull-secret.
  cause: The registry refuses the node's login.
  cure: Put a valid login for the image's registry in openshift-config/pull-secret.
  steps: [*save_pull_secret, *load_pull_secret]

- match: proxyconnect|Proxy Authentication Required
  example: "proxyconnect tcp: dial tcp 10.0.0.9:3128: i/o timeout"
  evidence: The request went through the proxy that proxies.config.openshift.io/cluster names.
  cure: Repair the proxy, or add the host that could not be reached to noProxy.
  steps: [{to: To change noProxy, oc: edit proxies.config.openshift.io cluster}]

- match: unable to validate against any security context constraint
  example: 'pods "dns-default-" is forbidden: unable to validate against any security context constraint'
  cause: No SCC admits the pod.
  root: the default SCCs
  cure: Restore the default SCCs as OpenShift ships them, and the service account's permission to use them.
  steps: [{to: To see who has changed an SCC, oc: get scc --show-managed-fields -o yaml}]
  rules: [default_scc_edited]

- match: violates PodSecurity "(?P<level>\w+)
  unless: would violate PodSecurity
  example: 'pods "agent-1" is forbidden: violates PodSecurity "restricted:latest": privileged'
  cause: The namespace enforces the pod security level $level, which the pod does not meet.
  cure: >-
    In a namespace of the platform, take back the change to the label pod-security.kubernetes.io/enforce. Elsewhere,
    make the pod meet the level, or lower the level.
  steps: [{to: To change the label, oc: edit namespace $namespace}]

- match: ValidatingAdmissionPolicy '(?P<policy><name>)' with binding '(?P<binding><name>)' denied
  example: "ValidatingAdmissionPolicy 'labels' with binding 'labels-everywhere' denied request: no owner"
  cause: The ValidatingAdmissionPolicy $policy refuses the request.
  root: policy $policy
  cure: If the policy is yours, exempt the platform's namespaces and service accounts from it.
  steps: [{to: To narrow it, oc: edit validatingadmissionpolicybinding $binding}]

- match: (?:maximum|minimum) \S+ usage per (?:Container|Pod) is|limit to request ratio per
  example: 'pods "dns-1" is forbidden: maximum memory usage per Container is 512Mi, but limit is 1Gi'
  cause: A LimitRange refuses the pod.
  cure: Widen the namespace's LimitRange. In a namespace of the platform, remove it.
  steps: [{to: To change it, oc: edit limitrange -n $namespace}]

- match: unable to create new content in namespace (?P<ending><name>) because it is being terminated
  example: "unable to create new content in namespace openshift-dns because it is being terminated"
  cause: The namespace $ending is being deleted, and the deletion does not finish.
  root: namespace $ending
  cure: >-
    Repair the API or the controller that the namespace's conditions name. OpenShift makes its own namespaces again
    once they have gone.
  steps: [{to: To see what is left in it, oc: get namespace $ending -o yaml}]
  rules: ["namespace_terminating:$ending"]

- match: database space exceeded|alarm:NOSPACE
  example: "etcdserver: mvcc: database space exceeded"
  cause: The database of etcd is full, so the cluster accepts no writes.
  root: the database of etcd
  cure: >-
    In each etcd pod in turn, the leader last, run etcdctl defrag for that member alone. Then run etcdctl alarm disarm,
    and delete the objects that have filled the database.
  steps: [{to: To list the etcd pods, oc: get pods -n openshift-etcd -l app=etcd}]
  rules: [etcd_unhealthy]

- match: conversion webhook for (?P<kind>[\w./]{1,200}, Kind=\w+) failed
  example: "conversion webhook for shop.example/v1, Kind=Cart failed: service not found"
  about: platform
  cause: The conversion webhook of $kind does not answer.
  cure: >-
    Repair the operator that owns that CRD. If the operator was uninstalled, back up the CRD's objects and delete the
    CRD.

- match: (?:user[ -]workload|uwm)[\w -]{0,40}config|user-workload-monitoring-config
  example: "the User Workload Configuration could not be parsed"
  evidence: >-
    The user workload monitoring configuration is in the ConfigMap
    openshift-user-workload-monitoring/user-workload-monitoring-config.
  cure: Correct or remove the setting that the message names.
  steps:
    - to: To edit the configuration
      oc: edit configmap user-workload-monitoring-config -n openshift-user-workload-monitoring

- match: cluster monitoring config|cluster-monitoring-config
  example: "the Cluster Monitoring ConfigMap could not be parsed"
  evidence: The monitoring configuration is in the ConfigMap openshift-monitoring/cluster-monitoring-config.
  cure: Correct or remove the setting that the message names.
  steps: [{to: To edit the configuration, oc: edit configmap cluster-monitoring-config -n openshift-monitoring}]

- match: configmap "(?P<bundle>openshift-service-ca\.crt|kube-root-ca\.crt)" not found
  about: pod
  example: 'MountVolume.SetUp failed for volume "kube-api-access-a" : configmap "kube-root-ca.crt" not found'
  cause: The ConfigMap $namespace/$bundle does not exist. kube-controller-manager should put it in every namespace.
  root: ConfigMap $namespace/$bundle
  cure: >-
    Repair kube-controller-manager, or exempt it from the quota or the policy that refuses the ConfigMap. If its own
    operator is what cannot start, create the ConfigMap by hand, as a copy of that in another namespace.
  steps: [{to: To see which namespaces have it, oc: get configmaps --all-namespaces --field-selector=metadata.name=$bundle}]

- match: (?:non-existent config key|couldn't find key).{0,80}(?:ca-bundle|service-ca)\.crt|trusted CA bundle.{0,120}(?:not (?:yet )?injected|key missing)
  about: platform
  example: 'MountVolume.SetUp failed for volume "trusted-ca" : configmap references non-existent config key: ca-bundle.crt'
  cause: A CA bundle has not been injected into the component's ConfigMap.
  cure: >-
    The network operator injects ca-bundle.crt, once the ConfigMap that spec.trustedCA of
    proxies.config.openshift.io/cluster names is valid. service-ca injects service-ca.crt. Repair that operator.
  steps: [{to: To see how both are, oc: get clusteroperators network service-ca}]
  rules: ["trusted_ca:proxy", "operator_degraded:service-ca"]

- match: secrets? "(?P<secret>[a-z0-9-]{0,60}cloud-credentials|cloud-credential-operator-iam-ro-creds)" not found
  about: platform
  example: 'MountVolume.SetUp failed for volume "a" : secret "ebs-cloud-credentials" not found'
  cause: The Secret $secret, with the component's cloud credentials, does not exist.
  cure: >-
    If the cloud credential operator is in Manual mode, create the Secrets for the new release's CredentialsRequests
    with ccoctl. In any other mode, that operator makes the Secret once its own credentials in kube-system work.
  steps:
    - to: To see the mode and the requests
      oc: get cloudcredential,credentialsrequests --all-namespaces -o yaml
  rules: ["operator_degraded:cloud-credential"]
