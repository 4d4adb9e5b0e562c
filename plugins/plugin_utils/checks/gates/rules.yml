---
# The keys are described in docs/own-rules.md.
format: 1
rules:
  - id: cert_rotation_override
    title: A ConfigMap overrides how often the control plane's certificates are rotated.
    source:
      https://github.com/openshift/cluster-kube-apiserver-operator/blob/release-4.22/pkg/operator/certrotationtimeupgradeablecontroller/certrotationtime_upgradeable.go
    api_version: v1
    resource: configmaps
    namespace: openshift-config
    name: unsupported-cert-rotation-config
    when: item.data.base | default('', true) != ''
    effect: blocks_minor_update
    impact: The kube-apiserver operator refuses the next minor release while the override is set.
    summary: This ConfigMap overrides how often the control plane's certificates are rotated.
    evidence: The ConfigMap's key base is {{ item.data.base }}.
    fix:
      description: Remove the key base
      set: {data: {base: null}}
      caution: Certificates get their usual lifetimes once the control plane's operators have restarted.

  - id: bootstrap_marker
    title: The ConfigMap that marks the installation as complete is missing.
    source: https://github.com/openshift/library-go/pull/1694
    target_since: "4.16"
    api_version: v1
    resource: configmaps
    namespace: kube-system
    name: bootstrap
    must_exist: true
    # The installer writes both. A cluster that it did not make has no marker to lose.
    only_with: {api_version: v1, resource: configmaps, namespace: kube-system, name: cluster-config-v1}
    skip_hosted: true
    effect: stalls_update
    impact: From 4.16 the operators of the OpenShift and OAuth API servers wait for this ConfigMap, so the update stalls.
    summary: The ConfigMap kube-system/bootstrap, which marks the installation as complete, does not exist.
    evidence: >-
      The installer creates this ConfigMap when bootstrapping ends. The ConfigMap was never created, or has been
      deleted.
    fix:
      description: Create the ConfigMap kube-system/bootstrap with the status complete
      create: {kind: ConfigMap, data: {status: complete}}
      caution: >-
        The etcd operator then removes the member etcd-bootstrap, if it exists. Make sure that the installation has
        finished.
      during_update: true

  - id: aws_cloud_conf
    title: An AWS cluster lacks the ConfigMap cloud-conf, which the first releases of 4.19 need.
    source: https://github.com/openshift/cincinnati-graph-data/blob/master/blocked-edges/4.19.9-NoCloudConfConfigMap.yaml
    until: "4.18"
    targets: [{from: 4.19.0, fixed_in: 4.19.10}]
    platforms: [AWS]
    skip_hosted: true
    api_version: v1
    resource: configmaps
    namespace: openshift-cloud-controller-manager
    name: cloud-conf
    must_exist: true
    effect: stalls_update
    impact: >-
      Red Hat does not recommend the affected releases for an AWS cluster without this ConfigMap. The update may not
      finish.
    summary: The ConfigMap openshift-cloud-controller-manager/cloud-conf does not exist.
    evidence: AWS clusters that were installed at 4.13 or earlier do not have this ConfigMap.
    remedy: Update to a release that has the fix.

  - id: identity_provider_name
    title: An identity provider has white space in its name, on which the OAuth server of the first releases of 4.17 crashes.
    source: https://github.com/openshift/cincinnati-graph-data/blob/master/blocked-edges/4.17.3-OAuthServerDownIfSpaceInIDPName.yaml
    until: "4.16"
    targets: [{from: 4.17.0, fixed_in: 4.17.4}]
    api_version: config.openshift.io/v1
    resource: oauths
    name: cluster
    optional: true
    when: >-
      item.spec.identityProviders | default([], true) | selectattr('name', 'search', '\\s')
      | rejectattr('type', 'eq', 'RequestHeader') | length > 0
    effect: stalls_update
    impact: Nobody can log in while the OAuth server crashes.
    summary: An identity provider has white space in its name, which can make the OAuth server crash after the update.
    evidence: >-
      These identity providers of the OAuth cluster have white space in their names:
      {{ item.spec.identityProviders | map(attribute='name') | select('search', '\\s') | join(', ') }}.
    remedy: Update to a release that has the fix. Do not rename the provider, because its users' identities carry its name.
