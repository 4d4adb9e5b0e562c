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
  0.3.0:
    release_date: "2026-12-29"
    changes:
      release_summary: >-
        Playbooks, variables, plans, waivers, gathers and undo records of 0.2.0 keep working. The new rules read more, so
        take two steps after installing. If you use the shipped roles, apply ``deploy/assess.yaml`` and
        ``deploy/remediate.yaml`` again. If you assess offline, run ``deploy/collect.sh`` again, into a new directory.
        Until then the rules that lack their data are unknown, and the run prints the command.
      security_fixes:
        - >-
          An object's name in a printed command could run a template on the controller, or approve other objects. Printed
          approvals are now percent-encoded, and each matches one object.
      major_changes:
        - >-
          upgrade_control_plane - updates OpenShift 4 too, over several hops, with Control Plane Only updates and canary
          pools. Each temporary fix is in place only while it is needed. See docs/upgrading-4.md.
        - >-
          A stuck update is followed down to the pod, node or setting that causes it, and one cause is one finding. The new
          rules are update_refused, update_stuck and platform_pod_restart. See docs/diagnosis.md.
        - >-
          ``ready`` now means that the cluster would accept the update. The new rules are target_not_offered and
          update_in_progress. A cluster that gets no offers from an update service is unknown: set
          ``remediation_graph_data``, or waive target_not_offered. See docs/targets.md.
        - >-
          The update is rehearsed node by node. drain_stalls finds a drain that would hang on a budget that looks fine, and
          drain_disrupts says who loses service or data. See docs/rehearsal.md.
        - The reports have the update's schedule, with its waves, reboots and duration. See docs/schedule.md.
        - >-
          Rules for the documented faults of monitoring, operators, certificates, policies, machines, networks and virtual
          machines in OpenShift and OKD 4.12 to 4.22, many of them with a fix. See docs/rules.md.
        - Firing alerts and the health of etcd are checked, by alert_firing and etcd_unhealthy. See docs/monitoring.md.
        - >-
          The reports have the route to the target, with the work before each hop. With ``remediation_update_graph`` it
          avoids known risks, which the cluster's monitoring now evaluates. See docs/route.md.
        - >-
          The new rules olm_stuck and olm_catalog_pinned check operators. With ``remediation_catalogs``, olm_max_version
          gives the steps past an operator's limit. See docs/operators.md.
        - The new rule release_not_mirrored checks a disconnected cluster's mirror. See docs/disconnected.md.
        - Your own rules and workarounds, in YAML files that ``remediation_rules`` names. See docs/own-rules.md.
      minor_changes:
        - A fault that stops only a hop beyond the target is listed as later, and blocks nothing.
        - A run that writes holds a Lease. A user whose role cannot take it gets a warning, and the run goes on.
        - During an update the summary says how far it is and what it waits for. A healthy update blocks nothing.
        - A release that was requested and not yet accepted is the default target.
        - What could not be read is listed once for each cause. An unread rule that only gives advice leaves the verdict alone.
        - vm_blocks_drain - a new rule for virtual machines that must migrate and cannot.
        - No fix is offered for the platform's objects on ROSA and OpenShift Dedicated.
        - report.json - a cluster has ``update``, ``route``, ``route_advice``, ``schedule``, ``skip`` and ``not_checked``.
        - report.json - a finding has ``later``, ``lead_time``, ``not_checked`` and ``only_advice``.
      bugfixes:
        - restore - no longer deletes an object that someone else has created under the same name.
        - restore - reports a budget that was created again in its relaxed state, and keeps the record of its original.
        - restore - takes up a new login while it waits, and says so if the token has expired.
        - remediate - lists its temporary changes under ``unrestored`` after an expired token or Ctrl-C too.
        - remediate - its cost now grows in step with the number of fixes.
        - A waiver for scc_priority no longer hides that the SCC is still raised.
        - A target that is typed as an image's tag, such as ``4.19.7-x86_64``, no longer hides that release's risks.
        - A fix that could start a waiting update request says so in its caution.
        - cluster_role - a grant is fixed only after a fresh read. On OpenShift 4, a tenant's denied application is advice.
        - daemonset_pods - on OpenShift 4, only the DaemonSets that the update waits for block. The others are advice.
        - pdb_blocks_drain - no longer blocks on a rollout, or on a budget that its operator lifts for a drain.
        - webhook_unreachable - takes a hook's ``objectSelector`` and ``matchConditions`` into account.
        - removed_api, admin_ack - calls by OpenShift's own components no longer block.
        - >-
          cloud_credentials - an approval attests one release. Write it as ``cloud_credentials:4.20``. An approval without a
          release still works for the first attestation on a cluster.
        - restore - no longer advises unpausing the workers half way through a Control Plane Only update.
        - cloud_credentials - blocks only on the platforms where the operator checks the annotation.
        - pool_paused - goes by the versions of the pool's kubelets, and by the skew that each release allows.
        - cgroup_v1 - the fix is not offered where a PerformanceProfile would undo it.
        - csr_pending - finds a kubelet's request that names no signer.
        - olm_bundle_unpack - keeps the failed Job before 4.14, where OLM would not try again.
        - image_pruner - the CronJob owns the rerun, so that its Job is cleaned up.
