---
# The lab's own strict schemas, by resource. The server refuses a wrong type or value, and drops an unknown field.
clusterversions:
  type: object
  required: [clusterID]
  properties:
    clusterID: {type: string}
    channel: {type: string}
    overrides:
      type: array
      x-kubernetes-list-type: map
      x-kubernetes-list-map-keys: [kind, group, namespace, name]
      items:
        type: object
        required: [kind, group, namespace, name, unmanaged]
        properties:
          kind: {type: string}
          group: {type: string}
          namespace: {type: string}
          name: {type: string}
          unmanaged: {type: boolean}
clusteroperators:
  type: object
machineconfigpools:
  type: object
  properties:
    paused: {type: boolean}
    configuration:
      type: object
      properties:
        name: {type: string}
    nodeSelector:
      type: object
      properties:
        matchLabels: {type: object, additionalProperties: {type: string}}
cloudcredentials:
  type: object
  properties:
    credentialsMode: {type: string, enum: ["", Manual, Mint, Passthrough]}
    logLevel: {type: string, default: Normal}
nodes:
  type: object
  properties:
    cgroupMode: {type: string, enum: ["", v2]}
imagepruners:
  type: object
  properties:
    ignoreInvalidImageReferences: {type: boolean}
    suspend: {type: boolean}
    logLevel: {type: string, default: Normal}
apirequestcounts:
  type: object
