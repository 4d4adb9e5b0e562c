---
# The keys are described in docs/own-rules.md.
format: 1
rules:
  - id: cronjob_time_zone
    title: A CronJob has a time zone, on which kube-state-metrics of some releases crashes.
    source: https://github.com/openshift/cincinnati-graph-data/blob/master/blocked-edges/4.22.7-KubeStateMetricsTimezonePanic.yaml
    targets:
      - {from: 4.20.29, fixed_in: 4.20.32}
      - {from: 4.21.24, fixed_in: 4.21.27}
      - {from: 4.22.0, fixed_in: 4.22.8}
    until: "4.21"
    api_version: batch/v1
    resource: cronjobs
    when:
      # Go knows UTC without the time zone data.
      - item.spec.timeZone | default('', true) not in ['', 'UTC']
      # An update from one affected release to another makes nothing worse.
      - not ('4.20.29' <= version < '4.20.32' or '4.21.24' <= version < '4.21.27')
    effect: stalls_update
    impact: >-
      In the affected releases kube-state-metrics lacks time zone data and crashes, so the update can stop at
      monitoring.
    summary: This CronJob has a time zone, which can make kube-state-metrics crash after the update.
    evidence: The CronJob {{ item.metadata.name }} has spec.timeZone {{ item.spec.timeZone }}.
    remedy: Update to a release that has the fix.
