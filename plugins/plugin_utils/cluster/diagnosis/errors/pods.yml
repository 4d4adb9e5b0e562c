# Why a pod does not start. Most give way to a webhook or an SCC that had a hand in the pod.
---
- match: |-
    (?:pull(?:ing)? image|ErrImagePull|reading manifest|pinging container registry|auth token|docker://)
    .{0,600}(?:unauthorized|authentication required|invalid username/password|access .{0,30}denied)
  about: pod
  is_vague: true
  example: |-
    The pod shop/web-1 cannot pull the image of its container web.
    Failed to pull image "quay.io/shop/web": unauthorized
  cause: The registry refuses the pod's login, or does not have the repository.
  cure: Check the image's name, and put a valid login for its registry in the pod's image pull secret.

- match: toomanyrequests|pull rate limit|pull QPS exceeded
  about: pod
  is_vague: true
  example: "toomanyrequests: You have reached your pull rate limit"
  cause: Too many images were pulled at once, and the pull was refused.
  cure: Give the pod a login for the registry, or mirror the image. The node keeps trying meanwhile.

- match: manifest unknown|name unknown|was deleted or has expired|InvalidImageName|ErrImageNeverPull
  about: pod
  is_vague: true
  example: "reading manifest 1.0 in quay.io/a/b: manifest unknown"
  cause: The image is not to be had under that name, and this node has no copy of it.
  cure: Push or mirror the image again, or point the workload at an image that exists.
  rules: [release_not_mirrored]

- match: no image found in (?:manifest list|image index) for architecture|exec format error
  about: pod
  is_vague: true
  example: "exec /usr/bin/agent: exec format error"
  cause: The image is for another CPU architecture than the node's, or the node's copy of it is damaged.
  cure: >-
    Keep the pod on nodes of the image's architecture, or use a multi-architecture image. If the same image runs on
    like nodes, remove it from this node with crictl rmi, and delete the pod.

- match: CPU does not support (?P<level>x86-64-v\d)
  about: pod
  is_vague: true
  example: "Fatal glibc error: CPU does not support x86-64-v2"
  cause: The image needs a CPU of the level $level, which the node does not have.
  cure: Give the virtual machine a newer CPU model, such as the host's own, or replace the machine.

- match: layer not known|image not known|error (?:creating|getting) (?:read-write layer|overlay mount)|readlink /var/lib/containers/storage|ImageInspectError
  about: pod
  is_vague: true
  example: "CreateContainerError: error creating read-write layer with ID: layer not known"
  cause: The container storage on the node $node is damaged.
  root: the container storage of $node
  cure: >-
    Drain the node, stop kubelet and crio on it, run crio wipe -f, and start both again. The node then pulls all its
    images anew.
  steps: [{to: To drain the node, oc: adm drain $node --ignore-daemonsets --delete-emptydir-data}]

- match: (?:pinging container registry|pull(?:ing)? image).{0,600}(?:no such host|server misbehaving|lookup \S+ on \S+ .{0,80}timeout)
  about: pod
  is_vague: true
  example: "pinging container registry quay.io: dial tcp: lookup quay.io on 10.0.0.2:53: no such host"
  cause: The node $node cannot resolve the registry's name.
  cure: Repair the DNS server that the node uses, or the node's own DNS settings.
  steps: [{to: To see which servers the node asks, look: cat /etc/resolv.conf}]

- match: (?:pinging container registry|pull(?:ing)? image).{0,600}(?:timeout|connection re|no route to host|unreachable|EOF|deadline exceeded|50[234])
  about: pod
  is_vague: true
  example: "pinging container registry quay.io: dial tcp 192.0.2.1:443: i/o timeout"
  cause: The node $node cannot reach the image's registry.
  cure: >-
    Let the node through the firewall and the proxy to the registry, and to the hosts that serve its layers. On a
    disconnected cluster, mirror the image.
  rules: [release_not_mirrored]

- match: pull(?:ing)? image.{0,900}(?:Forbidden|\b403\b)
  about: pod
  is_vague: true
  example: 'Failed to pull image "quay.io/a/b": parsing image configuration: Get "https://cdn.example.com/a": Forbidden'
  cause: A proxy or a firewall forbids a host that the pull needs.
  cure: Allow the host in the message. A registry serves its layers from other hosts than its own.

- match: cannot pull the image of its container
  about: pod
  is_vague: true
  example: The pod openshift-dns/dns-1 on n1 cannot pull the image of its container dns.
  cure: >-
    Check the image's name, the login for its registry, and the way
    from the node to the registry. Deleting the pod makes the node try again at once.
  steps: [{to: To delete the pod, oc: delete pod $pod -n $namespace}]

- match: 'whereabouts.{0,200}node-slice-controller.{0,200}no such file'
  about: platform
  example: 'exec: "/usr/src/whereabouts/bin/node-slice-controller": stat: no such file or directory'
  cause: The image lacks the program that the container is to run, which is a known fault of this release.
  cure: Move the update on to 4.18.22 or a later patch.
  steps: [&list_updates {to: To list the releases that the cluster can move on to, oc: adm upgrade}]
  rules: [whereabouts_shim]

- match: '(?:exec: "|executable file `)(?P<program>[^"`]{1,200})["`].{0,300}(?:no such file or directory|not found)'
  about: platform
  is_vague: true
  example: 'unable to start container process: exec: "/usr/bin/agent": stat /usr/bin/agent: no such file or directory'
  cause: The container's image has no $program.
  cure: >-
    If the image was overridden by hand, take that back. If the same image runs on other nodes, remove it from this
    node with crictl rmi, and delete the pod. Otherwise the fault is in the release: move the update on to a later
    patch, or open a support case.
  steps: [*list_updates, &must_gather {to: To collect the data for a support case, oc: adm must-gather}]

- match: runAsNonRoot and image (?:will run as root|has non-numeric user)
  about: pod
  is_vague: true
  example: "container has runAsNonRoot and image will run as root"
  cause: The pod must not run as root, and its SCC has given it no user ID.
  cure: >-
    Take back the priority or the grant that puts that SCC before the restricted one. Then delete the pod, so that it
    is admitted again.
  steps: [&delete_pod {to: To delete the pod, oc: delete pod $pod -n $namespace}]
  rules: [scc_granted_to_all]

- match: name is reserved|error reserving (?:ctr|pod) name|Kubelet may be retrying requests that are timing out
  about: pod
  is_vague: true
  example: "error reserving ctr name k8s_dns for id 0a: name is reserved"
  cause: CRI-O on the node $node takes too long to create containers.
  cure: Relieve the node's disk and CPU. If the node is not busy, restart CRI-O, which leaves the running containers alone.
  steps:
    - {to: To restart CRI-O, change: systemctl restart crio, without_undo: needs no undoing}

- match: no space left on device|low on resource.{1,3}ephemeral-storage|The node had condition.{1,4}DiskPressure
  about: pod
  is_vague: true
  example: "write /data/wal/0001: no space left on device"
  cause: A disk that the pod writes to is full.
  cure: If the path is on one of the pod's claims, enlarge the claim. Otherwise free space under /var on the node.
  steps:
    - {to: To list the claims, oc: get pvc -n $namespace}
    - {to: To see the node's free space, look: df -h /var}

- match: OOMKilled
  about: pod
  is_vague: true
  example: It last ended with exit code 137 (OOMKilled).
  cure: >-
    Raise the container's memory limit, in its operator's configuration if it has one. A pod of the platform usually
    has no limit, so remove any LimitRange from its namespace, or else give its node more memory.
  steps: [{to: To look for a LimitRange, oc: get limitrange -n $namespace}]

- match: Multi-Attach error|is already exclusively attached|volume attachment is being deleted
  about: pod
  is_vague: true
  example: 'Multi-Attach error for volume "pvc-1" Volume is already exclusively attached to one node'
  cause: The pod's volume is still attached to another node.
  cure: >-
    If an older pod of the same workload holds the volume, delete that pod, and give the workload the strategy
    Recreate. If the other node is down, power it off and then detach the volume in the storage system.
  steps: [{to: To see where volumes are attached, oc: get volumeattachments}]

- match: driver name (?P<driver>[\w.-]+) not found in the list of registered CSI drivers|CSINode \S+ does not contain driver
  about: pod
  is_vague: true
  example: driver name csi.example.com not found in the list of registered CSI drivers
  cause: The volume's CSI driver does not run on the node $node.
  cure: Repair the driver's pod on that node, or update the driver to a version that supports this release.
  steps: [&pods_of_node {to: To list the node's pods, oc: get pods --all-namespaces --field-selector=spec.nodeName=$node}]
  rules: [daemonset_pods]

- match: mount\.nfs|access denied by server while mounting|stale (?:NFS )?file handle
  about: pod
  is_vague: true
  example: "mount.nfs: access denied by server while mounting nas:/registry"
  cause: The node $node cannot mount the pod's NFS volume.
  cure: Check that the server exports the path to the node, and that it speaks the NFS version in the volume's mountOptions.

- match: 'failed to sync (?:configmap|secret) cache|object "[\w.-]+"/"[\w.-]+" not registered'
  unless: Log of|last output
  about: pod
  is_vague: true
  example: 'MountVolume.SetUp failed for volume "a" : failed to sync secret cache: timed out waiting for the condition'
  cause: The kubelet on $node has lost track of the pod's ConfigMaps and Secrets.
  cure: Delete the pod. If the new pod has the same error, restart the kubelet.
  steps:
    - *delete_pod
    - {to: To restart the kubelet, change: systemctl restart kubelet, without_undo: needs no undoing}

- match: AttachVolume\.Attach failed|MountVolume\.(?:MountDevice|WaitForAttach) failed
  about: pod
  is_vague: true
  example: 'AttachVolume.Attach failed for volume "pvc-1" : rpc error: code = Internal'
  cause: The storage system does not give the pod's volume to the node $node.
  cure: >-
    Clear the error in the storage system, and check that the CSI driver's controller runs and that its credentials
    work. The attachment is retried by itself.
  steps: [{to: To see the attachments and their errors, oc: describe volumeattachments}]
  rules: ["operator_degraded:storage"]

- match: no IP addresses available in range|Could not allocate IP in range|subnet is full|failed to allocate (?:IP|for range)
  about: pod
  is_vague: true
  example: "failed to allocate for range 0: no IP addresses available in range set: 10.128.2.1-10.128.3.254"
  cause: The pod's network has no free address.
  cure: Delete the pods that have ended, and widen the range if it is an additional network's.
  steps: [*pods_of_node]

- match: host must be a URL or a host:port pair
  also: Multus
  about: pod
  example: 'Multus: error getting k8s client: host must be a URL or a host:port pair: "https://[api-int.example.com]:6443"'
  cause: The new Multus refuses the brackets around the API server's name in the kubeconfig that the old one wrote.
  cure: >-
    Move the update on to a patch that has the fix. Meanwhile it may help to take the brackets out of
    the server line in /etc/kubernetes/cni/net.d/multus.d/multus.kubeconfig on the node.
  steps: [*list_updates]

- match: Multus.{0,400}(?:Unauthorized|certificate has expired|asked for the client to provide credentials)
  about: pod
  is_vague: true
  example: "Multus: [a/b]: error getting pod: Unauthorized"
  cause: The API server refuses the credentials of Multus on the node $node.
  cure: Restart the node's Multus pod, which writes new credentials.
  steps:
    - to: To restart it
      oc: delete pods -n openshift-multus -l app=multus --field-selector=spec.nodeName=$node

- match: network-attachment-definition\S* (?:\(|")(?P<network><name>).{0,200}not found|cannot find a network-attachment-definition
  about: pod
  is_vague: true
  example: 'network-attachment-definitions.k8s.cni.cncf.io "storage" not found'
  cause: The pod asks for an additional network that does not exist.
  cure: Create the NetworkAttachmentDefinition again, or take it out of the pod's annotation k8s.v1.cni.cncf.io/networks.

- match: timed out waiting for (?:OVS port binding|OVS flows|annotations)|failed to get pod annotation
  about: pod
  is_vague: true
  example: "failed to configure pod interface: timed out waiting for OVS port binding (ovn-installed)"
  cause: OVN-Kubernetes on the node $node does not set up the pod's port.
  root: the network of $node
  cure: Restart the node's ovnkube-node pod. New connections on that node can fail for a minute.
  steps:
    - &restart_ovn
      to: To restart it
      oc: delete pods -n openshift-ovn-kubernetes -l app=ovnkube-node --field-selector=spec.nodeName=$node

- match: still waiting for readinessindicatorfile|No CNI configuration file|CNI request failed.{0,300}(?:connection refused|no such file)
  about: pod
  is_vague: true
  example: "Multus: have you checked that your default network is ready? still waiting for readinessindicatorfile"
  cause: The pod network is not up on the node $node.
  cure: Restart the node's network pod, which is ovnkube-node or sdn unless the cluster has another vendor's plugin.
  steps: [*pods_of_node]

- match: /usr/bin/(?:runc|crun)\W{1,4}(?:not found|no such file)|failed to find runtime handler|RuntimeHandler "[\w-]+" not supported
  about: pod
  is_vague: true
  example: "failed to find runtime handler kata from runtime list"
  cause: The node $node lacks the container runtime that the pod or the node's configuration asks for.
  cure: Remove the ContainerRuntimeConfig or the RuntimeClass that names it, or install the runtime for this release.
  steps: [{to: To list both kinds, oc: "get containerruntimeconfigs,runtimeclasses"}]
  rules: [runc_pinned]

- match: "The kubelet says: (?:OutOf\\w+|UnexpectedAdmissionError|NodeAffinity|Evicted)"
  about: pod
  is_vague: true
  example: "The kubelet says: OutOfcpu: Pod was rejected: Node didn't have enough resource: cpu"
  cause: The kubelet on $node has refused or evicted the pod.
  cure: Make room on the node for what the message names, and delete the failed pod.
  steps: [*delete_pod]

- match: failed to find plugin "(?P<plugin>[\w.-]+)" in path
  about: pod
  is_vague: true
  example: 'failed to find plugin "bridge" in path [/var/lib/cni/bin]'
  cause: The node $node lacks the CNI plugin $plugin.
  cure: Restart the node's pod of the DaemonSet that installs the plugin.
  steps: [*pods_of_node]

- match: ^The pod \S+ on \S+ is still being created
  unless: ^Event
  about: pod
  is_vague: true
  example: The pod openshift-dns/dns-1 on n1 is still being created.
  cause: The kubelet reports no error, so the pull of an image has probably hung.
  cure: >-
    Delete the pod. If its successor hangs too, check the way from the node to the registry, and restart CRI-O, which
    ends a hung pull and leaves the running containers alone.
  steps:
    - *delete_pod
    - {to: To restart CRI-O, change: systemctl restart crio, without_undo: needs no undoing}

- match: had untolerated taint|didn't match Pod's node affinity|didn't match node selector|had taints? .{0,200}didn't tolerate
  unless: |-
    Insufficient|Too many pods|free ports|anti-affinity|volume node affinity|topology spread|were unschedulable
    |node\.kubernetes\.io/(?:unreachable|not-ready|disk-pressure|unschedulable)|uninitialized
  about: pod
  is_vague: true
  example: "0/6 nodes are available: 3 node(s) didn't match Pod's node affinity/selector, 3 node(s) had untolerated taint"
  cure: >-
    Label a node to match the pod's selector, or give the pod the toleration, in its operator's configuration if it has
    one. A default node selector of the cluster or the namespace counts too.
  steps: [{to: To see the nodes' labels, oc: get nodes --show-labels}]

- match: node\.cloudprovider\.kubernetes\.io/uninitialized
  about: pod
  is_vague: true
  example: "3 node(s) had untolerated taint {node.cloudprovider.kubernetes.io/uninitialized: true}"
  cause: The cloud controller manager has not initialised the nodes.
  cure: Repair the cloud controller manager's credentials, and check that it finds each node's machine by its name.
  steps: [{to: To see its pods, oc: get pods -n openshift-cloud-controller-manager}]
  rules: ["operator_degraded:cloud-controller-manager"]

- match: were unschedulable|node\.kubernetes\.io/(?:unreachable|not-ready|disk-pressure|unschedulable)
  about: pod
  is_vague: true
  example: "0/3 nodes are available: 1 node(s) were unschedulable, 2 node(s) didn't match pod anti-affinity rules."
  cure: Bring back the node that is cordoned or not ready, or add a node that the pod may use.
  steps: [&list_nodes {to: To see the nodes, oc: get nodes}]

- match: volume node affinity conflict|didn't match PersistentVolume's node affinity
  about: pod
  is_vague: true
  example: "0/3 nodes are available: 3 node(s) had volume node affinity conflict."
  cure: Add a node, or make room on one, in the zone or on the host that has the pod's volume.

- match: Insufficient [\w./-]+|Too many pods
  about: pod
  is_vague: true
  example: "0/3 nodes are available: 3 Insufficient memory."
  cure: Add a node that the pod may use, or scale down other workloads on those nodes until the update is over.
  steps: [{to: To see what each node has left, oc: describe nodes}]

- match: didn't have free ports
  unless: anti-affinity
  about: pod
  is_vague: true
  example: "0/3 nodes are available: 3 node(s) didn't have free ports for the requested pod ports."
  cure: Move the pod that holds the same host port, add a node, or lower the number of replicas.

- match: anti-affinity|topology spread
  about: pod
  is_vague: true
  example: "0/2 nodes are available: 2 node(s) didn't match pod anti-affinity rules."
  cure: >-
    The workload needs a node or a zone for each pod, and one more while it is replaced. Add a node that the pod may
    use, or lower the number of replicas. Or delete one of the workload's old pods, if the service can do without it.
  steps: [{to: To see where its pods run, oc: get pods -n $namespace -o wide}]
