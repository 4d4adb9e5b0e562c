# What the cluster version operator says when it cannot fetch, accept or apply a release.
---
- match: cannot be verified
  example: "The update cannot be verified: unable to locate a valid signature for one or more sources"
  cause: The cluster found no trusted signature of the release.
  root: the release's signature
  cure: >-
    Check the release's digest, because an image that is named by a tag cannot be verified. On a disconnected cluster,
    apply the signature ConfigMap that mirroring wrote.

- match: 'CustomResourceDefinition\S* "(?P<crd><name>)" is invalid: .{0,900}(?:undeclared reference|compilation failed)'
  about: platform
  example: >-
    CustomResourceDefinition.apiextensions.k8s.io "a.config.openshift.io" is invalid: rule: compilation failed: ERROR:
    undeclared reference to 'isIP'
  cause: >-
    The new release's CRD $crd has a validation rule that the running API server is too old to compile. The fault is in
    the release, and not in the cluster's configuration.
  root: CRD $crd
  cure: >-
    The kube-apiserver has to be updated before this CRD. On OKD, follow
    https://okd.io/docs/project/upgrade-notes/from-4-15/force-upgrade-to-stable-4-16, which stops the cluster version
    operator while you give the kube-apiserver operator the new release's images. On OpenShift, open a support case.

- match: >-
    "(?P<crd><name>)" is invalid: status\.storedVersions\[\d+\]: Invalid value: "(?P<version>\w+)"
  about: platform
  example: >-
    "a.console.openshift.io" is invalid: status.storedVersions[0]: Invalid value: "v1alpha1": must appear in
    spec.versions
  cause: The CRD $crd still lists $version as a stored version, and the new release drops that version.
  root: CRD $crd
  cure: Have every object of the CRD written again, and then take $version out of status.storedVersions.
  steps:
    - {to: To write the objects again, oc: annotate $crd --all --all-namespaces --overwrite rewritten=$now}
    - {to: To take the version out, oc: edit crd $crd --subresource=status}
  rules: ["stored_version:$crd"]

- match: Unable to download and prepare the update|Retrieving payload failed.{0,600}(?:deadline|BackoffLimit)
  about: platform
  is_vague: true
  example: "Unable to download and prepare the update: deadline exceeded, reason: DeadlineExceeded"
  cause: The pod that unpacks the release image has not finished.
  cure: >-
    Check that the control plane nodes can pull the release image: its name, the mirror, the proxy and the pull secret.
    The cluster tries again by itself.
  steps: [{to: To see why the last pod failed, oc: get events -n openshift-cluster-version --field-selector=type=Warning}]
  rules: [release_not_mirrored, custom_scc]

- match: \b(?P<kind>[A-Z]\w{1,60})(?:\.[\w.]{1,80})? "(?P<object><name>)" is invalid.{0,900}(?:field is immutable|may not change once set|cannot change roleRef)
  about: platform
  is_vague: true
  example: 'Deployment.apps "dns" is invalid: spec.selector: Invalid value: field is immutable'
  cause: The $kind $object differs from the new release's in a field that cannot be changed.
  cure: >-
    Save a copy of the $kind, and delete it. Its operator then creates it as the release has it. Never do that to a
    CRD, a namespace or a claim, which take their data with them.

- match: Could not update (?P<kind>\w+) "(?P<object>[\w./:-]+)".{0,200}the object is invalid
  about: platform
  is_vague: true
  example: 'Could not update service "openshift-dns/metrics" (5 of 900): the object is invalid, possibly due to local'
  cause: The API server refuses the new release's version of the $kind $object.
  cure: >-
    Take back what was added to the $kind by hand or by a tool. Its managedFields name each author. If nobody has
    changed it, the fault is in the release, so open a support case.
  steps: [&must_gather {to: To collect the data for a support case, oc: adm must-gather}]

- match: Could not update (?P<kind>\w+) "(?P<object>[\w./:-]+)".{0,200}(?:server has forbidden|server rejected our credentials)
  about: platform
  is_vague: true
  example: 'Could not update role "openshift-dns/a" (5 of 900): the server has forbidden updates to this resource'
  cause: The API server forbids the cluster version operator to write the $kind $object.
  cure: >-
    Exempt the service accounts of openshift-cluster-version from your admission policies, and check that the
    ClusterRoleBinding cluster-version-operator still grants cluster-admin.
  steps:
    - to: To list the policies and that binding
      oc: get validatingwebhookconfigurations,clusterrolebindings -o wide
  rules: [webhook_covers_platform]

- match: |-
    Could not update (?P<kind>\w+) "(?P<object>[\w./:-]+)".{0,200}(?:does not recognize this resource
    |server is down or not responding|reporting an internal error)
  about: platform
  is_vague: true
  example: 'Could not update route "a/b" (5 of 900): the server does not recognize this resource, check extension API servers'
  cause: The API that serves the $kind $object, or a webhook in front of it, does not answer.
  cure: Repair the APIService that is not available, or the webhook that covers this kind. The update then goes on.
  steps: [{to: To see which APIs are available, oc: get apiservices}]
  rules: [webhook_unreachable, "operator_degraded:openshift-apiserver", "operator_degraded:authentication"]

- match: Could not update (?P<kind>\w+) "(?P<object>[\w./:-]+)".{0,200}someone else is updating this resource
  about: platform
  is_vague: true
  example: 'Could not update configmap "a/b" (5 of 900): someone else is updating this resource'
  cause: Another controller keeps writing the $kind $object.
  cure: Take the $kind out of the GitOps application or the policy that manages it. Its managedFields name that tool.

- match: Default SecurityContextConstraints object\(s\) have mutated \[(?P<sccs>[a-z0-9 -]+)\]
  about: platform
  is_vague: true
  example: Default SecurityContextConstraints object(s) have mutated [anyuid privileged]
  cause: "These default SCCs have been edited: $sccs."
  cure: >-
    Give the workloads that need the edits an SCC of their own, or grant the default one through a role. Then put each
    default SCC back as the release has it.
  steps: [{to: To edit them, oc: edit scc $sccs...}]
  rules: [default_scc_edited]

- match: deployment (?P<space><name>)/(?P<deployment><name>) is being deleted
  about: platform
  is_vague: true
  example: deployment openshift-dns-operator/dns-operator is being deleted
  cause: The Deployment $space/$deployment is being deleted, and a finalizer holds it.
  cure: Repair the controller that handles the finalizer. The cluster creates the Deployment again once it has gone.
  steps: [{to: To see the finalizer, oc: "get deployment $deployment -n $space -o jsonpath={.metadata.finalizers}"}]

- match: Could not update \w+ ".{0,300}(?:server is overloaded|the server is busy)|control plane is overloaded
  about: platform
  is_vague: true
  example: 'Could not update role "a/b" (5 of 900): the server is overloaded and is not accepting updates'
  cause: The API server is too busy to take the release's objects.
  cure: Scale down the client that makes the most requests, or give the control plane nodes more CPU and memory.
  steps: [{to: To see the most used APIs, oc: get apirequestcounts --sort-by=.status.requestCount}]

- match: Precondition "(?:ClusterVersionUpgradeable|ClusterVersionGiantHop)"|Precondition\w* .{0,300}(?:should not be upgraded|cannot be upgraded)
  about: platform
  is_vague: true
  example: 'Precondition "ClusterVersionUpgradeable" failed because of "Stale": Cluster operator a should not be upgraded'
  cure: >-
    Meet the demand in the message, or ask for a patch of the release that the cluster runs. Do not force the update.
    To have each demand explained, assess with remediation_target_version set to the requested release.
