---
minor_changes:
  - >-
    Each cluster's report opens with its platform, topology, network, nodes, operators and earlier updates, and names the
    newest patch of its own release. ``report.json`` has that as ``overview``.
  - A finding links to the published procedure for the cluster's release, and the change request names the backup.
  - The manual has one section for each rule, under ``docs/rules/``. The report's schema describes the fields.
bugfixes:
  - A single-node cluster is no longer said to lose no service while its node reboots.
  - On ROSA and OSD, the three rules that have their own terms of approval leave Red Hat's objects alone, as the others do.
  - daemonset_pods - no longer cautions that the controller's role is protected when it is not.
  - The command that is said to make only fixes with no caution no longer relaxes a budget, which has one.
  - After a ``restore`` with ``remediation_only``, the printed ``assess`` runs every rule.
  - '``collect.sh`` works with a relative path in ``KUBECONFIG``.'
