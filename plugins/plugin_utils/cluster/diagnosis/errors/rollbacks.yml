# What an older release meets when it is applied over a newer one.
---
- match: 'ClusterVersion\S* "version" is invalid: .{0,40}status\.capabilities\.\w+\[\d+\]: Unsupported value'
  example: >-
    ClusterVersion.config.openshift.io "version" is invalid: [status.capabilities.enabledCapabilities[0]: Unsupported
    value: "Build": supported values: "Console"]
  cause: The ClusterVersion's status holds capabilities of a newer release, which its CRD now refuses, so every write to it fails.
  cure: First remove the refused values from both lists under status.capabilities, and from spec.capabilities.
  steps:
    - {to: To edit the status, oc: edit clusterversion version --subresource=status}
