---
minor_changes:
  - assess - answers a gather that lacks data in two parts, for the platform and for the applications. They open the
    summary, and are ``coverage`` in ``report.json``. The field ``verdict`` means what it did.
  - etcd_unhealthy - reads etcd's alarms, its members and their health from a must-gather. ``collect.sh`` saves them too.
bugfixes:
  - assess - uses the MachineSets, MachineHealthChecks, CatalogSources, InstallPlans, autoscalers and cluster quotas of a
    default must-gather, which it used to call not read. A must-gather that was cut short no longer counts as having all
    CSRs, persistent volumes and Subscriptions.
  - flexvolume_broken, flexvolume_relabel - are no longer ``unknown`` in a gather of OpenShift 4 with no sign of a
    FlexVolume.
  - webhook_unreachable - judges the other webhooks when a gather lacks the Service of one.
  - cluster_role - names a crashing pod whose log has a denied request, also in a gather that lacks the roles.
