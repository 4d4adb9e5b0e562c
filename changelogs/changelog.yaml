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
        - Plans (``remediation_plan``), waivers, and reports as HTML, Markdown and JUnit, with a JSON Schema.
        - assess - works offline with ``remediation_must_gather`` and ``remediation_graph_data``.
        - remediate - goes through a fleet one cluster at a time, the group ``canary`` first, and stops at a failure.
        - Rules for the blockers of OpenShift 4.12 to 4.22, nine of them with a role. See docs/rules.md.
        - restore - waits for the upgrade before it puts budgets and webhooks back.
        - upgrade_control_plane - a new playbook that runs a 3.x installer between the fixes and the restore.
        - daemonset_pods - a new rule and role for DaemonSets that lack pods.
        - >-
          cluster_role - proposes grants from logs, events and ClusterServiceVersions, on every release, and makes
          those that are approved. A crash-looping pod whose log cannot be read makes the verdict unknown.
      bugfixes:
        - A task no longer goes on after ``ansible-playbook`` has been killed.
        - A ``restore`` at the same time as a ``remediate`` can no longer drop the record of a change that is then made.
        - A server that is starting no longer makes a kind look absent, and one that hangs is not waited for on every read.
        - A host's login banner no longer takes the place of the error from sudo.
        - A master that is named ``localhost`` now uses ``become``.
        - scc_priority - with a client that lacks ``migrate storage``, ControllerRevisions no longer fail the migration.
      minor_changes:
        - Least-privilege roles in ``deploy/``, and the verdicts as ``set_stats``.
        - In a 4.x cluster of over 2,000 pods, pods are read only where there is a suspect. See docs/speed.md.
        - Progress goes to standard error, so that it shows through a pipe.
        - Inventories - ``containerized`` and ``openshift_client_binary`` choose a master's client, and
          ``openshift_kubeconfig_path`` may be set for the workers alone. A sudo that needs a terminal works.
        - An execution environment definition.
        - rbac_denials - a new filter that reads denials out of log text.
        - report.json - findings have ``approvals``, ``manifest``, ``blocking``, ``hop`` and ``command``, a change can be
          ``proposed``, and a cluster has ``installer``, ``gathered``, ``approved``, ``waivers`` and ``next``.
