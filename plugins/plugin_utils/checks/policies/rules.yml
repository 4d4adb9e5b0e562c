---
# The keys are described in docs/own-rules.md.
format: 1
rules:
  - id: default_scc_edited
    title: A default SecurityContextConstraints has been edited, and 4.14 resets it.
    source: https://github.com/openshift/cluster-version-operator/blob/release-4.13/pkg/cvo/upgradeable.go
    since: "4.11"
    gate: "4.13"
    api_version: security.openshift.io/v1
    resource: securitycontextconstraints
    optional: true
    when:
      # The older default SCCs are marked create-only, so 4.14 leaves their edits alone.
      - item.metadata.name in ['restricted-v2', 'nonroot-v2', 'hostnetwork-v2']
      - >-
        item.runAsUser.type | default('') == 'RunAsAny'
        or item | dict2items | selectattr('value') | map(attribute='key') | intersect(['users', 'groups', 'priority',
        'allowPrivilegedContainer', 'allowHostDirVolumePlugin', 'allowHostPID', 'allowHostIPC']) | length > 0
    effect: blocks_minor_update
    impact: >-
      The cluster refuses to go from 4.13 to 4.14, because 4.14 removes the edits. Pods that rely on the edits would not
      start.
    summary: This default SCC has been edited, and 4.14 would reset it.
    evidence: >-
      This SCC, unlike the default, sets {{ item | dict2items | selectattr('value') | map(attribute='key') | intersect(['users',
      'groups', 'priority', 'allowPrivilegedContainer', 'allowHostDirVolumePlugin', 'allowHostPID', 'allowHostIPC'])
      | join(', ') or 'runAsUser to RunAsAny' }}.
    remedy: >-
      Give the workloads that need the edits an SCC of their own. Then delete {{ item.metadata.name }}, and the cluster
      creates it again without the edits.
