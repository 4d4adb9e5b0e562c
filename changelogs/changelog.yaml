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
    release_date: "2026-12-30"
    changes:
      release_summary: >-
        Playbooks, variables, plans, waivers, gathers and undo records of 0.2.0 keep working. The new rules read more, so
        take two steps after installing. If you use the shipped roles, apply ``deploy/assess.yaml`` and
        ``deploy/remediate.yaml`` again. If you assess offline, run ``deploy/collect.sh`` again, into a new directory.
        Until then the rules that lack their data are unknown, and the run prints the command. If a script reads the
        terminal's output or the reports, or your environment sets ``K8S_AUTH_*``, read the breaking changes too.
      breaking_changes:
        - >-
          The summary on the terminal is now short, and a fleet gets one line for each cluster. Add ``-v`` for the old
          detail. A script should read ``report.json``.
        - >-
          A cluster that the inventory does not name is now reported under its own name, and no longer as ``localhost``.
          A script that finds it by ``name`` in ``report.json`` should use the new field ``host``. The name of its JUnit
          suite changes too. The keys of ``remediation_verdicts`` are still the inventory's hosts.
        - >-
          For a fleet, ``report.html`` and ``report.md`` are now an overview, and each cluster's findings are in
          ``clusters/``. Publish the whole report directory, and not those two files alone.
        - >-
          The ``K8S_AUTH_*`` environment variables now choose the cluster, unless the collection's variables do. If they
          name another server than ``KUBECONFIG`` or ``remediation_kubeconfig``, a run stops before any write. Unset the
          one that you do not mean.
        - >-
          The report directory now keeps a copy of the last 30 runs in ``history/``, and so takes more space. Set
          ``remediation_history`` to keep fewer.
        - >-
          Mistakes that used to be ignored now stop the run. They are an inventory that is absent, empty or broken, a
          misspelt group or ``remediation_*`` variable, an empty ``remediation_kubeconfig``, a rule's id in ``--tags`` or
          ``--skip-tags``, a waiver with a repeated key, and two gathers in one directory. Run ``assess`` once with each
          of your inventories, and correct what it names. See docs/reference.md.
        - The pages in ``docs/`` are merged by task, and most have new names. Update your links from the README's table.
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
          rules are update_refused, update_stuck and platform_pod_restart. See docs/stuck-updates.md.
        - >-
          ``ready`` now means that the cluster would accept the update. The new rules are target_not_offered and
          update_in_progress. A cluster that gets no offers from an update service is unknown: set
          ``remediation_graph_data``, or waive target_not_offered. See docs/how-rules-judge.md.
        - >-
          The update is rehearsed node by node. drain_stalls finds a drain that would hang on a budget that looks fine, and
          drain_disrupts says who loses service or data. See docs/how-rules-judge.md.
        - The reports have the update's schedule, with its waves, reboots and duration.
          See docs/how-rules-judge.md.
        - >-
          Rules for the documented faults of monitoring, operators, certificates, policies, machines, networks and virtual
          machines in OpenShift and OKD 4.12 to 4.22, many of them with a fix. See docs/rules.md.
        - Firing alerts and the health of etcd are checked, by alert_firing and etcd_unhealthy.
          See docs/how-rules-judge.md.
        - >-
          The reports have the route to the target, with the work before each hop. With ``remediation_update_graph`` it
          avoids known risks, which the cluster's monitoring now evaluates. See docs/how-rules-judge.md.
        - >-
          The new rules olm_stuck and olm_catalog_pinned check operators. With ``remediation_catalogs``, olm_max_version
          gives the steps past an operator's limit. See docs/how-rules-judge.md.
        - The new rule release_not_mirrored checks a disconnected cluster's mirror. See docs/disconnected.md.
        - Your own rules and workarounds, in YAML files that ``remediation_rules`` names. See docs/own-rules.md.
        - >-
          The summary gives the verdict first, then the blockers in the order to fix them, then the next command. One
          cluster's ``report.html`` begins with a change request of one page. See docs/getting-started.md.
        - >-
          A fleet's report has one row for each cluster, and ``teams/`` has a page for each owner of a namespace, as
          ``remediation_owner_label`` names them. See docs/fleets.md.
        - >-
          Each report says which findings are new or gone since the last run, or since ``remediation_baseline``, and when
          each was first seen.
        - >-
          The new roles assess and restore work in your own playbooks, and every role leaves its verdict and findings in
          ``remediation_result``. The plan is also an AWX artifact, so assess, approve and remediate works as a workflow.
      minor_changes:
        - Requests to the API server overlap, also over SSH, and large gathers are read in a third of the time.
        - A list variable may be a YAML block with one entry on each line.
        - A server URL may have a path, as it does with ACM's cluster proxy and Rancher.
        - A printed command goes to the same cluster with the same options. A long list of approvals is put in a file.
        - An approval that matches nothing is reported, with the nearest valid entry.
        - A run of only some rules says so in its headline.
        - In a fleet, a cluster that is past the target is "already there", and not an error.
        - A run with ``--limit`` keeps the other clusters' last results on the fleet's page.
        - Findings link to Red Hat's procedure where there is one.
        - ansible-doc marks the modules that are parts of the roles as internal.
        - report.json - a cluster has ``host``, ``time``, ``oc``, ``owners``, ``unused_approvals`` and ``since_baseline``.
        - report.json - a finding has ``namespaces``, ``owners``, ``first_seen``, ``procedure`` and ``fix_suffices``.
        - report.json - a change has ``back_out``, and a next step has ``has_cautions``.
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
        - A ``!vault`` value works on ansible-core 2.16, and is kept out of messages.
        - An unpacked gather is removed when a signal ends the run.
        - An archive inside an archive, a full temporary disk and a login plugin's failure each get a message with the cause.
        - rbac_denials - is no longer slow on audit events that are never closed.
