---
ancestor: null
releases:
  0.1.0:
    changes:
      release_summary: The playbooks assess, remediate and restore, with the rules
        scc_priority, flexvolume_relabel, flexvolume_broken, samples_operator and
        cluster_role.
    release_date: '2026-12-25'
  0.2.0:
    changes:
      bugfixes:
        - A ``restore`` at the same time as a ``remediate`` can no longer drop the
          record of a change that is then made.
        - A host's login banner no longer takes the place of the error from sudo.
        - A master that is named ``localhost`` now uses ``become``.
        - A server that is starting no longer makes a kind look absent, and one that
          hangs is not waited for on every read.
        - A task no longer goes on after ``ansible-playbook`` has been killed.
        - scc_priority - with a client that lacks ``migrate storage``, ControllerRevisions
          no longer fail the migration.
      major_changes:
        - Plans (``remediation_plan``), waivers, and reports as HTML, Markdown and
          JUnit, with a JSON Schema.
        - Rules for the blockers of OpenShift 4.12 to 4.22, nine of them with a role.
          See docs/rules.md.
        - assess - works offline with ``remediation_must_gather`` and ``remediation_graph_data``.
        - cluster_role - proposes grants from logs, events and ClusterServiceVersions,
          on every release, and makes those that are approved. A crash-looping pod
          whose log cannot be read makes the verdict unknown.
        - daemonset_pods - a new rule and role for DaemonSets that lack pods.
        - remediate - goes through a fleet one cluster at a time, the group ``canary``
          first, and stops at a failure.
        - restore - waits for the upgrade before it puts budgets and webhooks back.
        - upgrade_control_plane - a new playbook that runs a 3.x installer between
          the fixes and the restore.
      minor_changes:
        - An execution environment definition.
        - In a 4.x cluster of over 2,000 pods, pods are read only where there is a
          suspect. See docs/speed.md.
        - Inventories - ``containerized`` and ``openshift_client_binary`` choose a
          master's client, and ``openshift_kubeconfig_path`` may be set for the workers
          alone. A sudo that needs a terminal works.
        - Least-privilege roles in ``deploy/``, and the verdicts as ``set_stats``.
        - Progress goes to standard error, so that it shows through a pipe.
        - rbac_denials - a new filter that reads denials out of log text.
        - report.json - findings have ``approvals``, ``manifest``, ``blocking``, ``hop``
          and ``command``, a change can be ``proposed``, and a cluster has ``installer``,
          ``gathered``, ``approved``, ``waivers`` and ``next``.
    release_date: '2026-12-25'
  0.3.0:
    changes:
      breaking_changes:
        - A cluster that the inventory does not name is now reported under its own
          name, and no longer as ``localhost``. A script that finds it by ``name``
          in ``report.json`` should use the new field ``host``. The name of its JUnit
          suite changes too. The keys of ``remediation_verdicts`` are still the inventory's
          hosts.
        - For a fleet, ``report.html`` and ``report.md`` are now an overview, and
          each cluster's findings are in ``clusters/``. Publish the whole report directory,
          and not those two files alone.
        - Mistakes that used to be ignored now stop the run. They are an inventory
          that is absent, empty or broken, a misspelt group or ``remediation_*`` variable,
          an empty ``remediation_kubeconfig``, a rule's id in ``--tags`` or ``--skip-tags``,
          a waiver with a repeated key, and two gathers in one directory. Run ``assess``
          once with each of your inventories, and correct what it names. See docs/reference.md.
        - The ``K8S_AUTH_*`` environment variables now choose the cluster, unless
          the collection's variables do. If they name another server than ``KUBECONFIG``
          or ``remediation_kubeconfig``, a run stops before any write. Unset the one
          that you do not mean.
        - The pages in ``docs/`` are merged by task, and most have new names. Update
          your links from the README's table.
        - The report directory now keeps a copy of the last 30 runs in ``history/``,
          and so takes more space. Set ``remediation_history`` to keep fewer.
        - The summary on the terminal is now short, and a fleet gets one line for
          each cluster. Add ``-v`` for the old detail. A script should read ``report.json``.
      bugfixes:
        - A ``!vault`` value works on ansible-core 2.16, and is kept out of messages.
        - A fix that could start a waiting update request says so in its caution.
        - A target that is typed as an image's tag, such as ``4.19.7-x86_64``, no
          longer hides that release's risks.
        - A waiver for scc_priority no longer hides that the SCC is still raised.
        - An archive inside an archive, a full temporary disk and a login plugin's
          failure each get a message with the cause.
        - An unpacked gather is removed when a signal ends the run.
        - cgroup_v1 - the fix is not offered where a PerformanceProfile would undo
          it.
        - cloud_credentials - an approval attests one release. Write it as ``cloud_credentials:4.20``.
          An approval without a release still works for the first attestation on a
          cluster.
        - cloud_credentials - blocks only on the platforms where the operator checks
          the annotation.
        - cluster_role - a grant is fixed only after a fresh read. On OpenShift 4,
          a tenant's denied application is advice.
        - csr_pending - finds a kubelet's request that names no signer.
        - daemonset_pods - on OpenShift 4, only the DaemonSets that the update waits
          for block. The others are advice.
        - image_pruner - the CronJob owns the rerun, so that its Job is cleaned up.
        - olm_bundle_unpack - keeps the failed Job before 4.14, where OLM would not
          try again.
        - pdb_blocks_drain - no longer blocks on a rollout, or on a budget that its
          operator lifts for a drain.
        - pool_paused - goes by the versions of the pool's kubelets, and by the skew
          that each release allows.
        - rbac_denials - is no longer slow on audit events that are never closed.
        - remediate - its cost now grows in step with the number of fixes.
        - remediate - lists its temporary changes under ``unrestored`` after an expired
          token or Ctrl-C too.
        - removed_api, admin_ack - calls by OpenShift's own components no longer block.
        - restore - no longer advises unpausing the workers half way through a Control
          Plane Only update.
        - restore - no longer deletes an object that someone else has created under
          the same name.
        - restore - reports a budget that was created again in its relaxed state,
          and keeps the record of its original.
        - restore - takes up a new login while it waits, and says so if the token
          has expired.
        - webhook_unreachable - takes a hook's ``objectSelector`` and ``matchConditions``
          into account.
      major_changes:
        - A fleet's report has one row for each cluster, and ``teams/`` has a page
          for each owner of a namespace, as ``remediation_owner_label`` names them.
          See docs/fleets.md.
        - A stuck update is followed down to the pod, node or setting that causes
          it, and one cause is one finding. The new rules are update_refused, update_stuck
          and platform_pod_restart. See docs/stuck-updates.md.
        - Each report says which findings are new or gone since the last run, or since
          ``remediation_baseline``, and when each was first seen.
        - Firing alerts and the health of etcd are checked, by alert_firing and etcd_unhealthy.
          See docs/rules.md.
        - Rules for the documented faults of monitoring, operators, certificates,
          policies, machines, networks and virtual machines in OpenShift and OKD 4.12
          to 4.22, many of them with a fix. See docs/rules.md.
        - The new roles assess and restore work in your own playbooks, and every role
          leaves its verdict and findings in ``remediation_result``. The plan is also
          an AWX artifact, so assess, approve and remediate works as a workflow.
        - The new rule release_not_mirrored checks a disconnected cluster's mirror.
          See docs/disconnected.md.
        - The new rules olm_stuck and olm_catalog_pinned check operators. With ``remediation_catalogs``,
          olm_max_version gives the steps past an operator's limit. See docs/rules.md.
        - The reports have the route to the target, with the work before each hop.
          With ``remediation_update_graph`` it avoids known risks, which the cluster's
          monitoring now evaluates. See docs/rules.md.
        - The reports have the update's schedule, with its waves, reboots and duration.
          See docs/rules.md.
        - The summary gives the verdict first, then the blockers in the order to fix
          them, then the next command. One cluster's ``report.html`` begins with a
          change request of one page. See docs/getting-started.md.
        - The update is rehearsed node by node. drain_stalls finds a drain that would
          hang on a budget that looks fine, and drain_disrupts says who loses service
          or data. See docs/rules.md.
        - Your own rules and workarounds, in YAML files that ``remediation_rules``
          names. See docs/own-rules.md.
        - '``ready`` now means that the cluster would accept the update. The new rules
          are target_not_offered and update_in_progress. A cluster that gets no offers
          from an update service is unknown: set ``remediation_graph_data``, or waive
          target_not_offered. See docs/rules.md.'
        - upgrade_control_plane - updates OpenShift 4 too, over several hops, with
          Control Plane Only updates and canary pools. Each temporary fix is in place
          only while it is needed. See docs/upgrading-4.md.
      minor_changes:
        - A fault that stops only a hop beyond the target is listed as later, and
          blocks nothing.
        - A list variable may be a YAML block with one entry on each line.
        - A printed command goes to the same cluster with the same options. A long
          list of approvals is put in a file.
        - A release that was requested and not yet accepted is the default target.
        - A run of only some rules says so in its headline.
        - A run that writes holds a Lease. A user whose role cannot take it gets a
          warning, and the run goes on.
        - A run with ``--limit`` keeps the other clusters' last results on the fleet's
          page.
        - A server URL may have a path, as it does with ACM's cluster proxy and Rancher.
        - An approval that matches nothing is reported, with the nearest valid entry.
        - During an update the summary says how far it is and what it waits for. A
          healthy update blocks nothing.
        - Findings link to Red Hat's procedure where there is one.
        - In a fleet, a cluster that is past the target is "already there", and not
          an error.
        - No fix is offered for the platform's objects on ROSA and OpenShift Dedicated.
        - Requests to the API server overlap, also over SSH, and large gathers are
          read in a third of the time.
        - What could not be read is listed once for each cause. An unread rule that
          only gives advice leaves the verdict alone.
        - ansible-doc marks the modules that are parts of the roles as internal.
        - report.json - a change has ``back_out``, and a next step has ``has_cautions``.
        - report.json - a cluster has ``host``, ``time``, ``oc``, ``owners``, ``unused_approvals``
          and ``since_baseline``.
        - report.json - a cluster has ``update``, ``route``, ``route_advice``, ``schedule``,
          ``skip`` and ``not_checked``.
        - report.json - a finding has ``later``, ``lead_time``, ``not_checked`` and
          ``only_advice``.
        - report.json - a finding has ``namespaces``, ``owners``, ``first_seen``,
          ``procedure`` and ``fix_suffices``.
        - vm_blocks_drain - a new rule for virtual machines that must migrate and
          cannot.
      release_summary: Playbooks, variables, plans, waivers, gathers and undo records
        of 0.2.0 keep working. The new rules read more, so take two steps after installing.
        If you use the shipped roles, apply ``deploy/assess.yaml`` and ``deploy/remediate.yaml``
        again. If you assess offline, run ``deploy/collect.sh`` again, into a new
        directory. Until then the rules that lack their data are unknown, and the
        run prints the command. If a script reads the terminal's output or the reports,
        or your environment sets ``K8S_AUTH_*``, read the breaking changes too.
      security_fixes:
        - An object's name in a printed command could run a template on the controller,
          or approve other objects. Printed approvals are now percent-encoded, and
          each matches one object.
    release_date: '2026-12-30'
  0.4.0:
    changes:
      breaking_changes:
        - A glob no longer approves ``unsupported_overrides`` for etcd or before a
          patch update, or a fix that reboots nodes for a hop beyond the target. Name
          the object in full, as in ``unsupported_overrides:etcd``.
        - A run that drives an update holds the Lease throughout, and does not start
          without it. A second run fails with no change, except for ``remediate``
          while the update waits for a fix. If your user may not take the Lease, apply
          ``deploy/remediate.yaml``.
        - A run that would write stops if a variable such as ``remediation_dry_run``,
          ``dry_run`` or ``check_mode`` asks it not to. Use ``--check``, or remove
          the variable.
        - A workload that was healthy before an update and is not afterwards stops
          the next hop, pool or cluster, and fails ``upgrade_control_plane`` and ``restore``.
          Waive the finding, or put ``workload_regressed`` in ``remediation_skip``.
        - An earlier plan does not hold the corrected fixes of ``boot_images_aws_gcp``
          and ``image_policy_conflict``, or that of ``registry_policy`` for a target
          of 4.22 or later. Assess again.
        - From a target of 4.21, ``release_not_mirrored`` is unknown on a connected
          cluster that has a mirror rule for the release. Set ``remediation_check_mirror=true``,
          or waive ``VERSION/sigstore``.
        - Reports and plans have a vaulted approval as ``vaulted:DIGEST``. Give the
          run that follows such a plan the same approvals.
        - The backup command's ``KUBECONFIG`` holds only the cluster that is being
          updated. If the command needs another cluster, have it name that cluster's
          kubeconfig itself.
        - The node hook in docs/old-releases.md has changed, so that it works beside
          the installer's callbacks and with an inventory directory. Copy both of
          its files again.
        - The playbooks bring their own callbacks named ``default`` and ``aa_version_requirement``,
          so that they start beside openshift-ansible's. If you have a callback of
          either name, rename it, and set ``stdout_callback`` for ``default``.
        - The report directory is private, including what earlier runs left there.
          If another user, a web server or a CI job reads the reports, set ``remediation_report_mode``
          to 0640, 0660 or 0644.
        - While an update request is waiting, no fix is offered, because it could
          start that update. Withdraw the request, or name its exact release in ``remediation_target_version``.
          A plan from before the request is refused.
        - '``deploy/collect.sh`` writes a private directory, and leaves out the files
          in MachineConfigs, Secrets, builds, and applications'' ConfigMap data and
          logs. If your own rules read MachineConfigs or applications'' ConfigMaps,
          name that resource type after the directory. Treat earlier gathers as holding
          the pull secret.'
        - '``remediation_backup_taken=true`` covers one hop, because a backup restores
          only its own release. For a route of several hops, set ``remediation_backup_command``,
          name the releases that you have backed up, or set ``remediation_backup_taken=every_hop``.'
        - report.json - the caution of an approved fix has moved from a finding's
          ``evidence`` to its ``cautions``. A finding's ``command`` makes that finding's
          fix alone, and the commands under ``next`` make them all. In the result
          of the filter ``decide``, a command has moved from ``remedy`` to ``commands``.
        - restore - with ``remediation_only=flexvolume_relabel`` it runs each driver's
          ``init``. Set ``flexvolume_run_init=false`` to prevent that.
        - upgrade_control_plane - a target that is older than a single cluster is
          an error. ``remediation_batch`` is at most the number of forks, so raise
          ``--forks`` with it.
      bugfixes:
        - A budget, a virtual machine or a terminating pod blocks only a step that
          drains its pool. On a pool that is paused, finished or held back, it is
          advice and is not changed.
        - A misspelt catalog schema, a gzip catalog past the limit and a tar entry
          with a huge header are refused.
        - A printed ``restore`` no longer inherits ``remediation_restore_now`` or
          ``remediation_only``.
        - A printed command repeats the variables from your own playbook, and the
          summary shows the caution of every fix in it.
        - Ages, Leases and the expiry of waivers go by the API server's clock.
        - An inventory that Ansible cannot read is reported with Ansible's reason.
        - One 429 from ``/healthz`` no longer ends a run.
        - Own rules see ``managedFields[].fieldsV1`` in a gather.
        - alert_firing - says whose alert it is, and reports a paused pool's expiring
          kubelet CA under pool_paused.
        - boot_images_aws_gcp, image_pruner, vm_blocks_drain - each fix now fits the
          schema of every release where it is offered. 4.18 refused the first of them.
        - boot_images_azure_vsphere - also reports a list with no entry for ``machinesets``,
          and leaves Azure Stack alone.
        - cronjob_time_zone - ignores ``UTC``. It and short_image_names do not block
          an update from a release that has the fault.
        - flexvolume_relabel - ``restore`` no longer lists a wrapper for a driver
          whose reply it has not seen.
        - image_policy_conflict - names its copy ``custom-openshift``, because Red
          Hat reserves names that begin with ``openshift``.
        - known_risk - says when it had no offer, graph or graph data to check, and
          is then not applicable.
        - machine_health_check - ignores the check of Azure Red Hat OpenShift, whose
          operator pauses it.
        - olm_max_version - reports a limit with a patch number, which OLM cannot
          parse.
        - platform_quota - knows the namespaces openshift-frr-k8s, openshift-kuryr
          and openshift-kubevirt-infra.
        - registry_policy - requires all three scopes of the release's image policy
          from 4.22. From 4.21 it blocks on a blocked registry that covers a mirrored
          release.
        - release_not_mirrored - no longer takes a cluster with no channel for a disconnected
          one. From 4.22 it checks each component's Sigstore signature.
        - restore - puts back the channel, the pauses and the fixes of an update that
          was killed before its request.
        - runc_pinned - gives only advice where the update of OKD deletes the pins
          itself.
        - unsupported_overrides - never removes the etcd overrides that a cluster
          of two nodes needs.
        - upgrade_control_plane - gives a refusal time to pass, puts nothing back
          while a withdrawn request may still begin, and keeps ``acceptRisks``. A
          Control Plane Only update may go from 4.22 to 5.2.
        - upgrade_control_plane - makes a pause again that is lost, and fails if a
          node was updated that was not to be. It stops for a pool that someone has
          paused, and before a fix that could set off someone else's request.
        - upgrade_control_plane - times each node's drain alone, and names the node,
          the pod and the budget, even a waived one.
        - upgrade_control_plane - waits for the backup that 4.14 and earlier take
          of their own, for the rollout of a fix, and for the control plane's operators
          before its backup. It no longer waits for a pool whose node is only cordoned.
        - webhook_unreachable - judges a webhook with a ``url`` by metrics and events,
          or says that it could not.
      major_changes:
        - next_step - a new filter that says which step an update should take now,
          and why.
        - olm_max_version - can update an operator before the hop that needs it, one
          InstallPlan at a time, if you approve that by name. That cannot be undone.
        - upgrade - a new role that does all that ``upgrade_control_plane`` does on
          OpenShift 4, inside a play of your own.
        - upgrade_control_plane - ends in a completion record that covers all the
          runs of the update.
        - upgrade_control_plane - runs your hooks (``remediation_hooks``), keeps to
          a maintenance window (``remediation_window_end``), and waits ``remediation_soak``
          seconds before each health check.
        - workload_regressed - a new rule that names what an update has made worse,
          and why.
      minor_changes:
        - A plain ``molecule test`` runs four of those roles. It replaces the scenarios
          ``openshift_3`` and ``samples_operator``.
        - Own rules have the keys ``may_pass``, ``holds_drains`` and ``fix.rollout``,
          which tell a driven update how to treat them.
        - The READMEs of the five roles from the bug reports give the symptom, the
          change as commands, and the undo.
        - The plan, the change request and report.json list the ``steps`` that ``upgrade_control_plane``
          would take.
        - '``remediation_cluster_id`` refuses every other cluster, and ``remediation_fixes``
          limits a run to the findings that it lists.'
        - docs/hooks/ has three example hooks, for a chat message, a smoke test and
          an Alertmanager silence.
        - node_health_check - a new rule that pauses NodeHealthChecks for the update.
          An approval of ``*`` covers it.
        - remediate - on OpenShift 4 it notes what is healthy before its first write,
          for ``restore`` to compare with.
        - report.json - a cluster has ``update_record``, and ``lasting`` no longer
          lists an update's own receipts.
        - report.json - a finding has ``instructions``, ``commands``, ``cautions``
          and ``team_evidence``, a next step has ``fixes``, and the schedule has ``held_pools``.
      release_summary: The update of OpenShift 4 is now a role on one planner, with
        a health check, hooks, a maintenance window and a completion record. Several
        defaults are safer, so read the breaking changes. What 0.2.0 and 0.3.0 stored
        keeps working. The rules read more, so apply ``deploy/assess.yaml`` and ``deploy/remediate.yaml``
        again if you use them, and use this release's ``deploy/collect.sh``. Until
        then the rules that lack their data are unknown.
      security_fixes:
        - A command that was printed after a gather was assessed wrote to whichever
          cluster the shell named. A printed playbook carries ``remediation_cluster_id``,
          and a printed ``oc`` command that writes checks the cluster first.
        - A tenant could choose the command that a report printed, through text such
          as the name of an ownerReference or an alert's ``runbook_url``. Commands
          are built from lists of arguments, and only HTTP and HTTPS addresses are
          links.
        - A tenant's labels, names or ownerReferences no longer excuse a budget that
          holds a drain, and one odd or huge object no longer makes the whole cluster
          unknown or the run slow.
        - Credentials are hidden by their place in a message, such as a URL, a connection
          string, an option or a header. The names of known risks and links are no
          longer hidden. Team pages never quote the platform's logs.
    release_date: '2026-12-30'
