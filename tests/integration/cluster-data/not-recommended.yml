---
# A gate is open, and every update to the next release has a risk. The ConfigMap of the gates was not collected.
clusterversions:
  - metadata: {name: version}
    spec: {clusterID: 6f0e2b1a-93d4-4c57-8a10-1ab000000002, channel: stable-4.16}
    status:
      desired: {version: 4.15.21}
      history: [{state: Completed, version: 4.15.21}]
      availableUpdates: [{version: 4.15.24}]
      conditions:
        - type: Upgradeable
          status: "False"
          reason: AdminAckRequired
          message: The next release removes APIs. An administrator has to confirm that nothing calls them.
          lastTransitionTime: &then "2024-07-02T08:00:00Z"
      conditionalUpdates:
        - release: {version: 4.16.9}
          risks: &risks
            - {name: SlowVolumes, message: Volumes attach slowly., url: "https://tracker.lab.invalid/1"}
            - {name: LostRoutes, message: Routes are lost for a minute., url: "https://tracker.lab.invalid/2"}
          conditions: &refused
            - type: Recommended
              status: "False"
              reason: MultipleReasons
              message: "Volumes attach slowly.\n\nRoutes are lost for a minute."
              lastTransitionTime: *then
        - {release: {version: 4.16.10}, risks: *risks, conditions: *refused}
        - {release: {version: 4.15.22}, risks: *risks, conditions: *refused}
