---
major_changes:
  - >-
    A fix of a field that Argo CD or Flux sets is written as a kustomize component, under ``gitops/`` in the report
    directory. For a chart or an ACM policy, the finding names the value or the template to change. Later runs say when
    the change has arrived, and after the update which components to take out again.
  - >-
    upgrade_control_plane - does not start a hop or a pool if Git would undo its pause, its channel or its request. It
    writes the component that lets it go on.
minor_changes:
  - Ownership is judged by the field. A fix of a field that Git does not set is offered, although Git applies the object.
  - report.json has the new fields ``gitops`` of a cluster and ``component`` of a finding.
  - Patches have the field manager ``ocp-upgrade-remediation``, because Flux removes the fields of ``kubectl``.
breaking_changes:
  - >-
    Fixes are weighed against ACM's ConfigurationPolicies. On a cluster that ACM manages, a role that may not list them
    is offered no fix, and cannot drive an update. Apply ``deploy/assess.yaml`` or ``deploy/remediate.yaml`` again.
bugfixes:
  - A fix of a field that an ACM policy enforces was made, and was undone at once.
  - daemonset_pods - does not clear a namespace's node selector that Git or an operator would put back.
