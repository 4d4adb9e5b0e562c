---
ancestor: null
releases:
  0.1.0:
    release_date: "2026-12-25"
    changes:
      release_summary: >-
        The playbooks assess, remediate and restore, with the rules scc_priority, flexvolume_relabel,
        flexvolume_broken, samples_operator and cluster_role.
  0.2.0:
    release_date: "2026-12-25"
    changes:
      major_changes:
        - daemonset_pods - a new rule and role for DaemonSets that lack pods.
        - >-
          cluster_role - proposes grants from logs, events and ClusterServiceVersions, on every release, and makes
          those that are approved. A crash-looping pod whose log cannot be read makes the verdict unknown.
      bugfixes:
        - scc_priority - with a client that lacks ``migrate storage``, ControllerRevisions no longer fail the migration.
      minor_changes:
        - rbac_denials - a new filter that reads denials out of log text.
        - report.json - findings have ``approvals`` and ``manifest``, and a change can be ``proposed``.
