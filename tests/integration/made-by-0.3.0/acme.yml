- id: acme_exporter
  api_version: apps/v1
  resource: deployments
  namespace: acme
  name: exporter
  when: item.spec.replicas > 0
  effect: stalls_update
  summary: It has {{ item.spec.replicas }} replicas.
  fix: {set: {spec: {replicas: 0}}, temporary: true}
