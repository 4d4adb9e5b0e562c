---
# An update is under way, and the workers are held back on purpose.
clusterversions:
  - metadata: {name: version}
    spec: {clusterID: 6f0e2b1a-93d4-4c57-8a10-1ab000000002}
    status:
      desired: {version: 4.15.24}
      history: [{state: Partial, version: 4.15.24}, {state: Completed, version: 4.15.21}]
      conditions:
        - {type: Failing, status: "False", lastTransitionTime: "2024-08-01T08:00:00Z"}
        - {type: Progressing, status: "True", lastTransitionTime: "2024-08-01T08:00:00Z"}
machineconfigpools:
  - metadata: {name: worker}
    spec: {paused: true, configuration: {name: rendered-worker-2}}
    status:
      observedGeneration: 1
      configuration: {name: rendered-worker-1}
      machineCount: 1
      updatedMachineCount: 0
      conditions:
        - {type: Updated, status: "False", lastTransitionTime: "2024-08-01T08:30:00Z"}
        - {type: Updating, status: "False", message: The pool is paused, lastTransitionTime: "2024-08-01T08:30:00Z"}
