# Errors of the cluster's configuration. KnownError in ../known_errors.py describes the fields.
---
- match: (?:global|cluster|parse|parsing|decode|invalid|merge)[\w ]{0,20} pull[ -]?secret
  example: "failed to parse the pull secret: invalid character"
  evidence: The global pull secret is the Secret openshift-config/pull-secret.
  cause: The Secret openshift-config/pull-secret cannot be used.
  root: Secret openshift-config/pull-secret
  cure: Correct the Secret's .dockerconfigjson, which must be valid JSON with auths as its only key.

- match: (?:pull|manifest|image).{0,600}(?:unauthorized|authentication required|invalid username/password)
  example: "reading manifest sha256:0a in quay.io/a/b: unauthorized"
  evidence: Nodes log in to registries with the Secret openshift-config/pull-secret.
  cure: Check that openshift-config/pull-secret has a valid login for the image's registry.

- match: Source image rejected|rejected by policy|is blocked in /etc/containers
  example: "Source image rejected: Running image docker://quay.io/a/b is rejected by policy."
  evidence: The nodes' image policy comes from registrySources in images.config.openshift.io/cluster.
  cure: Allow the image's registry.
  steps: [{to: To change the policy, oc: edit images.config.openshift.io cluster}]
  rules: ["registry_policy:cluster"]

- match: Mirrors also failed
  example: "(Mirrors also failed: [mirror.example.com/ocp: reading]): quay.io/a/b"
  evidence: The nodes' mirrors come from the ImageDigestMirrorSets and ImageContentSourcePolicies.
  cure: Copy the release's images to the mirror, and check that the nodes can reach and trust the mirror.

- match: proxyconnect|Proxy Authentication Required
  example: "proxyconnect tcp: dial tcp 10.0.0.9:3128: i/o timeout"
  evidence: The request went through the proxy that proxies.config.openshift.io/cluster names.
  cure: Repair the proxy, or add the host that could not be reached to noProxy.
  steps: [{to: To change noProxy, oc: edit proxies.config.openshift.io cluster}]

- match: cannot be verified
  example: "The update cannot be verified: unable to locate a valid signature for one or more sources"
  cause: The cluster found no trusted signature of the release.
  root: the release's signature
  cure: Check the release's digest. On a disconnected cluster, apply the signature ConfigMap that mirroring wrote.

- match: unable to validate against any security context constraint
  example: 'pods "dns-default-" is forbidden: unable to validate against any security context constraint'
  cause: No SCC admits the pod.
  root: the default SCCs
  cure: Restore the default SCCs as OpenShift ships them, and the service account's permission to use them.

- match: (?:user[ -]workload|uwm)[\w -]{0,40}config|user-workload-monitoring-config
  example: "the User Workload Configuration could not be parsed"
  evidence: >-
    The user workload monitoring configuration is in the ConfigMap
    openshift-user-workload-monitoring/user-workload-monitoring-config.
  cure: Correct the configuration.
  steps:
    - to: To edit it
      oc: edit configmap user-workload-monitoring-config -n openshift-user-workload-monitoring

- match: cluster monitoring config|cluster-monitoring-config
  example: "the Cluster Monitoring ConfigMap could not be parsed"
  evidence: The monitoring configuration is in the ConfigMap openshift-monitoring/cluster-monitoring-config.
  cure: Correct the configuration.
  steps: [{to: To edit it, oc: edit configmap cluster-monitoring-config -n openshift-monitoring}]
