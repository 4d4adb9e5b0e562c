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
        - Fixes are weighed against ACM's ConfigurationPolicies. On a cluster that
          ACM manages, a role that may not list them is offered no fix, and cannot
          drive an update. Apply ``deploy/assess.yaml`` or ``deploy/remediate.yaml``
          again.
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
        - cloud_credentials - an approval must name the release whose cloud permissions
          are in place. Replace ``cloud_credentials:cluster`` with, for example, ``cloud_credentials:4.20``,
          and add that entry beside a glob such as ``*``. A stored plan that holds
          the fix still makes it.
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
        - A ClusterServiceVersion file whose YAML aliases stand for more than 100,000
          values is refused, and no longer hangs the run.
        - A budget, a virtual machine or a terminating pod blocks only a step that
          drains its pool. On a pool that is paused, finished or held back, it is
          advice and is not changed.
        - A cluster or target that is newer than 5.0 gets a note that the collection
          does not know it.
        - A fix of a field that an ACM policy enforces was made, and was undone at
          once.
        - A fix, its undoing or a pool's pause no longer fails with "the server rejected
          our request" on an object whose status a controller keeps writing.
        - A misspelt catalog schema, a gzip catalog past the limit and a tar entry
          with a huge header are refused.
        - A password that has a space is hidden in a URL that an error message quotes.
        - A printed ``restore`` no longer inherits ``remediation_restore_now`` or
          ``remediation_only``.
        - A printed command repeats the variables from your own playbook, and the
          summary shows the caution of every fix in it.
        - A release candidate such as 4.18.0-rc.2 counts as older than its release
          everywhere, and not only in the update graph.
        - A single-node cluster is no longer said to lose no service while its node
          reboots.
        - After a ``restore`` with ``remediation_only``, the printed ``assess`` runs
          every rule.
        - Ages, Leases and the expiry of waivers go by the API server's clock.
        - An installation, a move to the multi-architecture image and a rollback are
          no longer called an update, and a failure of several lines is shown whole.
        - An inventory that Ansible cannot read is reported with Ansible's reason.
        - On ROSA and OSD, the three rules that have their own terms of approval leave
          Red Hat's objects alone, as the others do.
        - On hosted and managed clusters, a command that the owner cannot run, such
          as ``oc adm upgrade channel``, gives way to the step in the HostedCluster,
          in OpenShift Cluster Manager or with the provider's support.
        - One 429 from ``/healthz`` no longer ends a run.
        - Own rules - ``from_yaml`` takes a text with more than 20 aliases, and keeps
          a date as it was written.
        - Own rules see ``managedFields[].fieldsV1`` in a gather.
        - Pods and operators that wait for a degraded node are reported as its symptoms,
          and the cause is listed first.
        - The command that is said to make only fixes with no caution no longer relaxes
          a budget, which has one.
        - The execution environment gets the ``oc`` of the architecture that it is
          built on, and no longer always that of x86.
        - The message for a YAML file with an open bracket or quote names the line
          on which it opens.
        - The schedule counts the hops of the route, including a patch update that
          has to come first.
        - The summary never cuts the line that names the cause of a stall, nor the
          cure.
        - The three rules for the monitoring configuration run after 4.22 too, and
          know the keys of 4.23 and 5.0.
        - With a very short ``remediation_request_timeout``, a client that is slow
          to start is no longer taken for an unusable kubeconfig.
        - With no target, a cluster on 4.22 is assessed for 5.0, unless its channel
          or its offers name only 4.23.
        - '``collect.sh`` works with a relative path in ``KUBECONFIG``.'
        - admin_ack, operator_not_upgradeable - what the ClusterVersion says counts
          even if the gates or the operators cannot be read.
        - alert_firing - says whose alert it is, and reports a paused pool's expiring
          kubelet CA under pool_paused.
        - assess - uses the MachineSets, MachineHealthChecks, CatalogSources, InstallPlans,
          autoscalers and cluster quotas of a default must-gather, which it used to
          call not read. A must-gather that was cut short no longer counts as having
          all CSRs, persistent volumes and Subscriptions.
        - boot_images_aws_gcp, image_pruner, vm_blocks_drain - each fix now fits the
          schema of every release where it is offered. 4.18 refused the first of them.
        - boot_images_azure_vsphere - also reports a list with no entry for ``machinesets``,
          and leaves Azure Stack alone.
        - cloud_credentials - no longer writes the annotation on ROSA, OSD or ARO,
          where the provider does.
        - cluster_role - names a crashing pod whose log has a denied request, also
          in a gather that lacks the roles.
        - cronjob_time_zone - ignores ``UTC``. It and short_image_names do not block
          an update from a release that has the fault.
        - daemonset_pods - does not clear a namespace's node selector that Git or
          an operator would put back.
        - daemonset_pods - no longer cautions that the controller's role is protected
          when it is not.
        - flexvolume_broken, flexvolume_relabel - are no longer ``unknown`` in a gather
          of OpenShift 4 with no sign of a FlexVolume.
        - flexvolume_relabel - ``restore`` no longer lists a wrapper for a driver
          whose reply it has not seen.
        - image_policy_conflict - names its copy ``custom-openshift``, because Red
          Hat reserves names that begin with ``openshift``.
        - known_risk - says when it had no offer, graph or graph data to check, and
          is then not applicable.
        - machine_health_check - ignores the check of Azure Red Hat OpenShift, whose
          operator pauses it.
        - node_not_ready - a worker whose pool has ``maxUnavailable`` to spare is
          advice, unless it is not ready while operators have yet to update.
        - olm_max_version - reports a limit with a patch number, which OLM cannot
          parse.
        - operator_not_upgradeable - on 5.0, several refusals no longer give an extra
          blocker with no cause.
        - pdb_blocks_drain - a pod that a drain has just moved gets 30 minutes to
          start before its budget blocks.
        - pdb_blocks_drain - no longer tells the owner of a custom resource to set
          ``spec.minAvailable``, which it does not have.
        - pdb_blocks_drain - the primary of an EDB or Zalando database no longer blocks
          if it has a ready replica on another node. To tell, the rule lists those
          operators' objects, so apply the roles in ``deploy/`` again.
        - platform_pod_restart - is ``unknown``, and no longer clear, if a pod's ConfigMaps,
          claims or events cannot be read.
        - platform_quota - knows the namespaces openshift-frr-k8s, openshift-kuryr
          and openshift-kubevirt-infra.
        - registry_policy - offers no change on a hosted cluster, which refuses it.
        - registry_policy - requires all three scopes of the release's image policy
          from 4.22. From 4.21 it blocks on a blocked registry that covers a mirrored
          release.
        - release_not_mirrored - no longer takes a cluster with no channel for a disconnected
          one. From 4.22 it checks each component's Sigstore signature.
        - remediation_approve - an entry that is given twice counts once, so an unused
          one is no longer reported twice.
        - remediation_catalogs - text with misplaced braces is refused with a message
          that shows the right form, and Python no longer warns of a path such as
          ``1if.json``.
        - restore - puts back the channel, the pauses and the fixes of an update that
          was killed before its request.
        - restore - with on-cluster layering, a pool that rolls out a new image under
          the same configuration no longer looks finished between two nodes. A driven
          update waits for it too, and the diagnosis of a stall takes the image into
          account.
        - runc_pinned - gives only advice where the update of OKD deletes the pins
          itself.
        - target_not_offered - a hosted cluster with no channel is no longer ``unknown``,
          and ROSA and OSD are not blocked by their channel.
        - target_not_offered - a route that ends at a preview which you did not name
          is ``unknown``.
        - target_not_offered - says so when the cluster's own lack of offers overrules
          the update graph.
        - unsupported_overrides - never removes the etcd overrides that a cluster
          of two nodes needs.
        - upgrade_control_plane - gives a refusal time to pass, puts nothing back
          while a withdrawn request may still begin, and keeps ``acceptRisks``. A
          Control Plane Only update may go from 4.22 to 5.2.
        - upgrade_control_plane - makes a pause again that is lost, and fails if a
          node was updated that was not to be. It stops for a pool that someone has
          paused, and before a fix that could set off someone else's request.
        - upgrade_control_plane - the report of a finished update no longer says that
          a pool's nodes have yet to be drained, when only the pool's status lags
          behind them.
        - upgrade_control_plane - times each node's drain alone, and names the node,
          the pod and the budget, even a waived one.
        - upgrade_control_plane - waits for the backup that 4.14 and earlier take
          of their own, for the rollout of a fix, and for the control plane's operators
          before its backup. It no longer waits for a pool whose node is only cordoned.
        - webhook_unreachable - judges a webhook with a ``url`` by metrics and events,
          or says that it could not.
        - webhook_unreachable - judges the other webhooks when a gather lacks the
          Service of one.
      major_changes:
        - A finding about a stuck operator, pod, API service or release now ends with
          its cure, from a table of known errors. If no cure is known, the finding
          says so, quotes the decisive message and prints the must-gather command.
        - A fix of a field that Argo CD or Flux sets is written as a kustomize component,
          under ``gitops/`` in the report directory. For a chart or an ACM policy,
          the finding names the value or the template to change. Later runs say when
          the change has arrived, and after the update which components to take out
          again.
        - Seven rules foresee what will stop the update of an OpenShift 4 node, and
          print the cure with its reboot and its undo. They are ``node_packages``,
          ``node_disk_space``, ``node_cpu_level``, ``node_boot_loader``, ``node_drift``,
          ``node_selinux`` and ``node_okd_boot``. Apply ``deploy/assess.yaml`` or
          ``deploy/remediate.yaml`` again, and use the new ``deploy/collect.sh``,
          which also saves the nodes' metrics.
        - The playbook ``report`` makes one fleet report from any number of ``report.json``
          files, or from the artifacts of earlier AWX jobs.
        - The stdout callback ``summary`` prints the progress, the summary and real
          errors. Turn it on with ``ANSIBLE_STDOUT_CALLBACK=ocp_upgrade.remediation.summary``.
        - With ``remediation_inspect_nodes=true``, a run starts one read-only script
          in each machine-config-daemon pod. That needs cluster-admin, or the new
          ``deploy/inspect-nodes.yaml``.
        - assess - reads Insights archives through ``remediation_must_gather``, packed
          or unpacked, obfuscated or not, and picks the newest from a copy of the
          operator's directory. What an archive has only in part never clears a rule.
        - next_step - a new filter that says which step an update should take now,
          and why.
        - olm_max_version - can update an operator before the hop that needs it, one
          InstallPlan at a time, if you approve that by name. That cannot be undone.
        - upgrade - a new role that does all that ``upgrade_control_plane`` does on
          OpenShift 4, inside a play of your own.
        - upgrade_control_plane - does not start a hop or a pool if Git would undo
          its pause, its channel or its request. It writes the component that lets
          it go on.
        - upgrade_control_plane - ends in a completion record that covers all the
          runs of the update.
        - upgrade_control_plane - runs your hooks (``remediation_hooks``), keeps to
          a maintenance window (``remediation_window_end``), and waits ``remediation_soak``
          seconds before each health check.
        - workload_regressed - a new rule that names what an update has made worse,
          and why.
      minor_changes:
        - A finding links to the published procedure for the cluster's release, and
          the change request names the backup.
        - A plain ``molecule test`` runs four of those roles. It replaces the scenarios
          ``openshift_3`` and ``samples_operator``.
        - A run starts one ``oc proxy`` for each cluster, also over SSH if the host
          has ``curl`` 7.52 or later, and replies stay compressed until they reach
          the controller.
        - A team's page gives a finding once, with the clusters that have it.
        - An assessment of a must-gather takes about half as long, and one of a live
          cluster starts sooner and needs less memory.
        - During an update, ``assess`` says whether it is progressing, slow or stalled,
          the time left, which nodes are draining or rebooting, which pools are paused,
          an earlier update that never completed, and the alerts that began meanwhile.
          ``report.json`` has these under ``update``.
        - Each cluster's report opens with its platform, topology, network, nodes,
          operators and earlier updates, and names the newest patch of its own release.
          ``report.json`` has that as ``overview``.
        - Each hop of the route shows its notes and advice, also as ``notes`` in ``report.json``.
        - If you skip the monitoring's rules because the monitoring cannot be reached,
          skip ``node_disk_space`` too.
        - On a management cluster, the new rules hosted_update_refused, hosted_update_stuck,
          node_pool_skew and node_pool_stuck give advice on each HostedCluster and
          NodePool. Apply the roles in ``deploy/`` again, and collect new gathers
          with the new ``collect.sh``. Until then these rules are listed as not checked,
          and the verdict is unchanged.
        - Own rules have the keys ``may_pass``, ``holds_drains`` and ``fix.rollout``,
          which tell a driven update how to treat them.
        - Ownership is judged by the field. A fix of a field that Git does not set
          is offered, although Git applies the object.
        - Patches have the field manager ``ocp-upgrade-remediation``, because Flux
          removes the fields of ``kubectl``.
        - Plans and results survive AWX's job slicing, because each cluster has artifacts
          of its own.
        - Roles that run one after another in a play start ``oc config view`` only
          once, unless the kubeconfig changes.
        - The Markdown reports read as plain text, with a backslash only where nothing
          else is safe.
        - The READMEs of the five roles from the bug reports give the symptom, the
          change as commands, and the undo.
        - The diagnosis goes on from a webhook or an APIService to its workload, from
          an SCC to its grant, from a missing serving certificate to service-ca, and
          from a value in a crash to the object that has it. It recognises a condition
          that is left over, and a known risk that was accepted for the update. Apply
          ``deploy/assess.yaml`` or ``deploy/remediate.yaml`` again, because it now
          lists Services.
        - The execution environment has the collection's bytecode, so a job no longer
          compiles it.
        - The fleet's page gives the age of each cluster's data, and what is new and
          cured. A cluster that was ready more than a week ago is ``ready in old data``,
          and not ``can go now``.
        - The headline says when a cluster is hosted, ROSA, OSD or ARO, and ``report.json``
          has that as ``provider`` and ``hosted``. From inside a hosted cluster, ``not_checked``
          lists the control plane, with the new cause ``hosted``.
        - The manual has one section for each rule, under ``docs/rules/``. The report's
          schema describes the fields.
        - The new rules ``vm_migration_quota``, ``scc_granted_to_all`` and ``stored_version``
          foresee a quota that refuses a migration, a grant of ``privileged`` or ``anyuid``
          to everybody, and a stored version that the target drops.
        - The plan, the change request and report.json list the ``steps`` that ``upgrade_control_plane``
          would take.
        - The schedule compares a Control Plane Only update for three hops too, as
          from 4.22 to 5.2.
        - What only an inspection of the nodes would show is listed in ``not_checked``
          with the cause ``not_inspected``. Those rules are ``unknown``, and the verdict
          does not depend on them, so a ``ready`` cluster can have such an entry.
        - Your own rules can use ``now``, the time of the read, and the test ``older_than``,
          as in ``item.status.lastSuccessfulTime is older_than('1d')``.
        - '``deploy/collect.sh`` passes over the resource types that the cluster does
          not have, and prints no error for them.'
        - '``remediation_cluster_id`` refuses every other cluster, and ``remediation_fixes``
          limits a run to the findings that it lists.'
        - admin_ack - foresees the gates of later hops, among them those for arm64
          nodes on 4.18 and for mirrors on 4.20.
        - aro_major_update - a new rule blocks an update to OpenShift 5 while Azure
          Red Hat OpenShift's policy forbids it.
        - assess - answers a gather that lacks data in two parts, for the platform
          and for the applications. They open the summary, and are ``coverage`` in
          ``report.json``. The field ``verdict`` means what it did.
        - boot_image_skew - a new rule foresees that a cluster with boot images from
          before 4.13 cannot leave 4.22. On bare metal it reads Provisionings, so
          apply the roles in ``deploy/`` again.
        - docs/hooks/ has three example hooks, for a chat message, a smoke test and
          an Alertmanager silence.
        - etcd_unhealthy - reads etcd's alarms, its members and their health from
          a must-gather. ``collect.sh`` saves them too.
        - node_health_check - a new rule that pauses NodeHealthChecks for the update.
          An approval of ``*`` covers it.
        - node_not_ready - says what sets the nodes that did not come back from their
          reboot apart from the others, and how to boot the previous entry.
        - operator_not_upgradeable - gives the cure for the refusals of the storage,
          credential, ingress and other operators.
        - pdb_blocks_drain - a budget that CloudNativePG, EDB, Crunchy, Zalando, ECK,
          Strimzi or a hosted control plane owns gets the cure in that owner's own
          settings, and the finding says which cure is temporary.
        - pool_degraded - gives the cause and the cure of the machine config daemon's
          and rpm-ostree's errors, as commands that say whether they reboot the node
          and how to undo them.
        - remediate - on OpenShift 4 it notes what is healthy before its first write,
          for ``restore`` to compare with.
        - report.json - a cluster has ``update_record``, and ``lasting`` no longer
          lists an update's own receipts.
        - report.json - a finding has ``instructions``, ``commands``, ``cautions``
          and ``team_evidence``, a next step has ``fixes``, and the schedule has ``held_pools``.
        - report.json has the new fields ``gitops`` of a cluster and ``component``
          of a finding.
        - update_stuck - recognises a rollback, and a node, pool or ClusterVersion
          whose state contradicts itself.
        - upgrade_control_plane - while it waits for a blocker to pass, it assesses
          the cluster ever less often, down to about once a minute, and no longer
          every five seconds.
      release_summary: The update of OpenShift 4 is now a role on one planner, with
        a health check, hooks, a maintenance window and a completion record. The collection
        looks inside the nodes, ends each diagnosis with a cure, writes fixes for
        Git, reads Insights archives and knows OpenShift 5.0. Several defaults are
        safer, so read the breaking changes. What 0.2.0 and 0.3.0 stored keeps working.
        The rules read more, so apply ``deploy/assess.yaml`` and ``deploy/remediate.yaml``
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
    fragments:
      - approval-twice.yml
      - budget-owners.yml
      - busy.yml
      - cloud-credentials-by-release.yml
      - collect.yml
      - cures.yml
      - default-gathers.yml
      - execution-environment-architecture.yml
      - fewer-assessments.yml
      - finished-update.yml
      - fleet-report.yml
      - gitops.yml
      - hops-and-previews.yml
      - hosted-and-managed.yml
      - insights-archives.yml
      - late.yml
      - layered-images.yml
      - long-updates.yml
      - management-clusters.yml
      - node-stalls.yml
      - nodes.yml
      - openshift-5.yml
      - overview.yml
      - own-rules-time.yml
      - speed.yml
      - text-like-a-list.yml
      - yaml-limits.yml
    plugins:
      callback:
        - description: Print the progress, the summary and errors, and none of Ansible's
            lines about the collection's tasks
          name: summary
          namespace: null
    release_date: '2027-01-02'
