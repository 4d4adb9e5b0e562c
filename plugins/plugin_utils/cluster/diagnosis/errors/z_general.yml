# Errors that any component can have. They are tried last, so a more exact entry goes in another file.
---
- match: 'User "(?P<user>system:serviceaccount:[a-z0-9:.-]+)" cannot (?P<verb>\w+) resource "(?P<resource>[\w/.-]+)"'
  about: platform
  is_vague: true
  example: 'User "system:serviceaccount:openshift-dns:dns" cannot list resource "endpointslices" in API group'
  cause: The service account $user may not $verb $resource.
  cure: >-
    Put back the role or the binding that was changed. OpenShift repairs its own, unless they have the annotation
    rbac.authorization.kubernetes.io/autoupdate=false or the ClusterVersion has an override for them.
  steps: [{to: To see who has the permission, oc: adm policy who-can $verb $resource}]
  rules: [cluster_role]

- match: (?:failed to|cannot|unable to) (?:listen|bind).{0,200}(?:address (?:already )?in use)|address already in use
  about: platform
  is_vague: true
  example: "listen tcp :9100: bind: address already in use"
  cause: Another process on the node $node listens on the same port.
  cure: Stop that process, or move it to another port.
  steps: [{to: To see which process it is, look: ss -lntup}]

- match: "x509: certificate has expired or is not yet valid"
  about: platform
  is_vague: true
  example: "tls: failed to verify certificate: x509: certificate has expired or is not yet valid"
  cause: A certificate has expired, or a node's clock is wrong.
  cure: >-
    Compare the times in the message with the real time, and repair chrony if the clock is wrong. Renew the
    certificate if it is yours. If it is a kubelet's, check and approve its pending request.
  steps: [{to: To list the requests, oc: get csr}]
  rules: [csr_pending]

- match: "x509: certificate (?:signed by unknown authority|is valid for)"
  about: platform
  is_vague: true
  example: 'Get "https://sso.example.com": x509: certificate signed by unknown authority'
  cause: The component does not trust the certificate of the server that it calls.
  cure: >-
    For a server outside the cluster, or a proxy that opens TLS, add its CA to the ConfigMap that spec.trustedCA of
    proxies.config.openshift.io/cluster names. For a Service of the cluster, restart the pods at both ends, so that
    they load the current certificates.
  rules: [trusted_ca]

- match: ':10250.{0,200}remote error: tls: internal error'
  about: platform
  is_vague: true
  example: 'Get "https://10.0.0.5:10250/metrics": remote error: tls: internal error'
  cause: A kubelet has no serving certificate.
  cure: Check and approve the node's pending certificate request.
  steps: [{to: To list the requests, oc: get csr}]
  rules: [csr_pending]

- match: too many open files|inotify.{0,60}(?:limit|no space)
  about: platform
  is_vague: true
  example: "failed to create fsnotify watcher: too many open files"
  cause: The node $node has run out of inotify instances or file descriptors.
  cure: Move the workload that uses them up, or raise fs.inotify.max_user_instances with a Tuned profile.

- match: 'no matches for kind "(?P<kind>\w+)" in version "(?P<version>[\w./-]+)"'
  about: platform
  is_vague: true
  example: 'no matches for kind "ServiceMonitor" in version "monitoring.coreos.com/v1"'
  cause: The cluster does not serve the kind $kind in $version.
  cure: >-
    If the component is an add-on, update it to a version that supports this release. If the CRD is OpenShift's, remove
    the product or the override that has replaced it.

- match: (?:unknown flag|flag provided but not defined|unrecognized feature gate|unknown field).{0,200}
  also: keeps crashing
  unless: Warning.{1,3}unknown field|W\d{4} .{0,80}(?:unknown field|unrecognized feature gate)
  about: platform
  is_vague: true
  example: |-
    The pod openshift-dns/dns-1 on n1 keeps crashing in its container dns.
    Log of dns: Error: unknown flag: --logtostderr
  cause: The container is given a setting that its program does not know.
  cure: >-
    Remove the setting from the operator's unsupportedConfigOverrides, or from the workload if it was edited by hand.
    If the container runs an image that was pinned or overridden, take that back.
  rules: [unsupported_overrides, cluster_version_overrides]

- match: (?:Log of|last output).{0,900}(?:permission denied|read-only file system|operation not permitted)
  about: platform
  is_vague: true
  example: "Log of dns: open /var/run/dns/sock: permission denied"
  cause: The container may not use a file that it needs.
  cure: >-
    If the file is on the node or on a claim, put back its owner and its SELinux label. Otherwise take back any change
    to the pod's SCC. Then delete the pod.
  steps: [{to: To look for denials by SELinux, look: ausearch -m avc -ts recent}]

- match: invalid memory address or nil pointer|index out of range|concurrent map (?:read|write|iter)|SIGSEGV
  about: platform
  is_vague: true
  example: "panic: runtime error: invalid memory address or nil pointer dereference"
  cause: The component has crashed on a defect of its own.
  cure: >-
    No setting is known to cure this. Take back any recent change to the component's configuration, move the update
    on to a later patch, or open a support case.
  steps: [{to: To collect the data for a support case, oc: adm must-gather}]

- match: lookup \S+ on 172\.30\.0\.10\S* .{0,120}(?:timeout|refused|misbehaving)
  about: platform
  is_vague: true
  example: "lookup thanos-querier.openshift-monitoring.svc on 172.30.0.10:53: read udp: i/o timeout"
  cause: The component gets no answer from the cluster's DNS.
  cure: Repair the DNS pods, or the DNS servers that they forward to. If those are healthy, restart the node's network pod.
  steps: [{to: To see the DNS pods, oc: get pods -n openshift-dns -o wide}]
  rules: ["operator_degraded:dns"]

- match: lookup (?P<host>api-int\.<name>).{0,120}(?:no such host|timeout|misbehaving)
  about: platform
  is_vague: true
  example: "dial tcp: lookup api-int.prod.example.com on 10.0.0.2:53: no such host"
  cause: The name $host cannot be resolved.
  cure: Restore the record in the DNS servers that the nodes use, or the nodes' own DNS settings.
  steps: [{to: To see which servers the node asks, look: cat /etc/resolv.conf}]

- match: dial tcp 172\.30\.0\.1:443.{0,40}(?:i/o timeout|no route to host|network is unreachable)
  about: platform
  is_vague: true
  example: "dial tcp 172.30.0.1:443: i/o timeout"
  cause: Pods on the node $node cannot reach the API server through its Service.
  root: the network of $node
  cure: >-
    Remove any NetworkPolicy or egress firewall that was added to the namespace. Otherwise restart the node's
    ovnkube-node or sdn pod, and then this pod.
  steps: [{to: To list the node's pods, oc: get pods --all-namespaces --field-selector=spec.nodeName=$node}]
  rules: ["operator_degraded:network"]

- match: api-int\.<name>:6443.{0,600}(?:connection refused|i/o timeout|no route to host|EOF)
  about: platform
  is_vague: true
  example: 'Patch "https://api-int.prod.example.com:6443/apis": dial tcp 10.0.0.9:6443: connect: connection refused'
  cause: The component cannot reach the API server through its internal load balancer.
  cure: >-
    Check that the load balancer sends port 6443 to every control plane node that answers on /readyz. On a single
    node, this is usual for some minutes while the API server restarts.

- match: 'etcdserver: (?:request timed out|leader changed)|leaderelection lost|leader election lost|failed to renew lease'
  about: platform
  is_vague: true
  example: "error retrieving resource lock: etcdserver: request timed out"
  cause: The API server or etcd answers too slowly.
  cure: >-
    Give the control plane nodes faster disks, or take the other load off their disks, CPUs and network. The component
    then recovers by itself.
  steps: [{to: To see the control plane's load, oc: adm top nodes -l node-role.kubernetes.io/master}]
  rules: [etcd_unhealthy]

- match: 'Event Unhealthy: \w+ probe failed.{0,300}(?:timeout|timed out|deadline exceeded)'
  unless: (?:Log of|last output).{0,900}(?:error|fatal|panic|fail)
  about: pod
  is_vague: true
  example: "Event Unhealthy: Readiness probe failed: context deadline exceeded"
  cure: >-
    The pod does not answer its probe in time. Take load off the node $node, or delete the pod so that it starts
    afresh.
  steps: [{to: To delete the pod, oc: delete pod $pod -n $namespace}]
