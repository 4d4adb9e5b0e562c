# What the platform's own components say, in an operator's condition or as they crash.
---
# Ingress, the console and authentication.
- match: (?:ca|ee) (?:md too weak|key too small)
  about: platform
  example: "unable to load chain certificate into SSL Context: ca md too weak"
  cause: The router refuses a certificate that is signed with SHA-1, or whose key is too short.
  cure: Have the certificate and its whole chain issued again, with SHA-256 and keys of 2048 bits or more.
  rules: [ingress_certificate, route_certificate]

- match: unable to load (?:SSL )?(?:private key|certificate)|inconsistencies between private key and certificate
  about: platform
  is_vague: true
  example: "'bind :443' : unable to load SSL private key from PEM file"
  cause: The router cannot load a certificate or its key.
  cure: Put the certificate, its chain and the matching key in again, as PEM and with no passphrase.

- match: certificate relies on legacy Common Name field
  about: platform
  is_vague: true
  example: "x509: certificate relies on legacy Common Name field, use SANs instead"
  cause: A server's certificate has its name only as the common name, which is no longer accepted.
  cure: Have the certificate of the server in the message issued again, with its name as a subject alternative name.

- match: |-
    (?:RouterCerts|RouteHealth|OAuthServerRoute|Canary|oauth-openshift\.|console-openshift-console\.).{0,600}(?:x509
    |certificate).{0,80}(?:expired|not yet valid)
  about: platform
  is_vague: true
  example: "RouterCertsDegraded: certificate could not validate route hostname: x509: certificate has expired"
  cause: The certificate that the routers serve has expired.
  root: the routers' certificate
  cure: Put a new wildcard certificate in the Secret that the default IngressController's spec.defaultCertificate names.
  steps:
    - &default_certificate
      to: To see which Secret that is
      oc: get ingresscontroller default -n openshift-ingress-operator -o jsonpath={.spec.defaultCertificate.name}
  rules: [oauth_certificate]

- match: (?:RouterCerts|RouteHealth|OAuthServerRoute|Canary|oauth-openshift\.|console-openshift-console\.).{0,600}x509
  about: platform
  is_vague: true
  example: "RouteHealthDegraded: failed to GET route: x509: certificate signed by unknown authority"
  cause: The cluster does not trust the certificate that its own routes are served with, or it is for another name.
  root: the routers' certificate
  cure: >-
    Put the whole chain in the routers' Secret, and its root CA in the ConfigMap that spec.trustedCA of
    proxies.config.openshift.io/cluster names. If a load balancer ends TLS, have it pass TLS through.
  steps: [*default_certificate]

- match: (?:RouteHealth|OAuthServerRoute|Canary).{0,600}(?:no such host|server misbehaving)
  about: platform
  is_vague: true
  example: "RouteHealthDegraded: failed to GET route: lookup console.apps.example.com on 172.30.0.10:53: no such host"
  cause: The cluster's pods cannot resolve the names of its own routes.
  root: the wildcard DNS record
  cure: Restore the wildcard record of the apps domain, in the DNS servers that the nodes use.
  steps: [{to: To see the domain, oc: "get ingresses.config.openshift.io cluster -o jsonpath={.spec.domain}"}]

- match: |-
    CanaryChecksRepetitiveFailures|(?:RouteHealth|OAuthServerRouteEndpointAccessibleController)\w+:.{0,600}(?:refused
    |timeout|deadline exceeded|EOF|reset by peer|no route to host|50[23])
  about: platform
  is_vague: true
  example: "RouteHealthDegraded: failed to GET route (https://console.apps.example.com): context deadline exceeded"
  cause: The cluster's pods cannot reach its own routes.
  root: the way to the routers
  cure: >-
    The routers may have moved to other nodes. Check that the load balancer for the apps domain sends ports 80 and 443
    to their nodes, that the domain is in noProxy, and that pods on different nodes reach each other.
  steps: [{to: To see where the routers run, oc: get pods -n openshift-ingress -o wide}]
  rules: ["operator_degraded:ingress"]

- match: route\S* .{0,200}not admitted|HostAlreadyClaimed|RouteNotAdmitted
  about: platform
  is_vague: true
  example: "RouteHealthDegraded: console route is not admitted"
  cause: No router admits the component's route.
  cure: >-
    Have the default IngressController's routeSelector and namespaceSelector cover the platform's routes, and remove
    any other route with the same host.
  steps: [{to: To change the selectors, oc: edit ingresscontroller default -n openshift-ingress-operator}]

- match: SyncLoadBalancerFailed|LoadBalancerPending|LoadBalancer service is pending
  about: platform
  is_vague: true
  example: "LoadBalancerReady=False (SyncLoadBalancerFailed: The service-controller component is reporting events)"
  cause: The cloud does not provide the routers' load balancer.
  cure: Clear the error that the Service's events give, which is usually a quota, a subnet's tags or a permission.
  steps: [{to: To see those events, oc: describe services -n openshift-ingress}]

- match: DNSReady=False|FailedZones|record failed to provision in some zones
  about: platform
  is_vague: true
  example: "DNSReady=False (FailedZones: The record failed to provision in some zones)"
  cause: The ingress operator cannot write the wildcard record in the cloud's DNS.
  cure: Correct the zones in dnses.config.openshift.io/cluster, or the operator's permission to write to them.
  steps: [{to: To see the cloud's answer, oc: get dnsrecords -n openshift-ingress-operator -o yaml}]

- match: Some ingresscontrollers are degraded.{0,3}ingresscontroller "(?P<controller><name>)"|ingresscontroller "(?P<other><name>)" is degraded
  about: platform
  is_vague: true
  example: 'ingresscontroller "shard" is degraded: DegradedConditions'
  cure: Give that IngressController nodes that match its placement, or delete it if it is no longer used.
  steps: [{to: To see the IngressControllers, oc: describe ingresscontrollers -n openshift-ingress-operator}]

- match: 'parsing "/(?:login|oauth2callback)/(?P<provider>[^"]{1,200})".{0,80}invalid method'
  about: platform
  example: 'panic: parsing "/login/Corp LDAP": at offset 0: invalid method "/login/Corp"'
  cause: The OAuth server of this release crashes on the space in the name of the identity provider $provider.
  cure: Move the update on to a patch that has the fix. Do not rename the provider, because its users' identities carry its name.
  rules: [identity_provider_name]

- match: Unmanaged Gateway API CRDs found
  about: platform
  example: "Degraded=True (GatewayAPICRDsDegraded): Unmanaged Gateway API CRDs found: tcproutes.gateway.networking.k8s.io."
  cause: The ingress operator now owns the Gateway API, and accepts only the CRDs of its standard channel.
  cure: Move off the CRDs that the message names, back up their objects, and delete those CRDs, which deletes the objects.
  rules: [gateway_api_crds]

- match: OAuthServerServiceEndpoint\w+:.{0,400}(?:timeout|deadline exceeded|no route to host)
  about: platform
  is_vague: true
  example: 'OAuthServerServiceEndpointAccessibleControllerDegraded: Get "https://172.30.1.1:443/healthz": context deadline exceeded'
  cause: The authentication operator cannot reach the OAuth server's pods.
  cure: &pod_network >-
    Check that the nodes reach each other on UDP 6081 (4789 with OpenShift SDN), and restart the network pod of the
    node that fails. On vSphere, a card with hardware offload can drop these packets. Remove any NetworkPolicy that
    was added to the server's namespace.
  rules: ["operator_degraded:network"]

- match: StorageVersionMigration\w*.{0,300}(?:forbidden|not found|failed)
  also: "^console: "
  about: platform
  is_vague: true
  example: "console: Degraded=True (StorageVersionMigration_FailedCheckCRDStoredVersions): failed to get the CRD"
  cause: The console operator cannot finish taking v1alpha1 out of the stored versions of the ConsolePlugin CRD.
  cure: >-
    If the CRD's status.storedVersions has only v1, the work is done and the condition is left over. Remove the
    condition StorageVersionMigrationDegraded from the status of consoles.operator.openshift.io/cluster.
  steps:
    - {to: To see the list, oc: "get crd consoleplugins.console.openshift.io -o jsonpath={.status.storedVersions}"}
    - {to: To remove the condition, oc: edit consoles.operator.openshift.io/cluster --subresource=status}

- match: OAuthServerConfigObservationDegraded.{0,200}(?:IDP|identity provider) "?(?P<provider>[\w.-]+)
  about: platform
  is_vague: true
  example: "OAuthServerConfigObservationDegraded: failed to apply IDP corp config: dial tcp: i/o timeout"
  cause: The authentication operator cannot use the identity provider $provider.
  cure: Correct the provider's address, CA and Secret, or remove the provider if it is no longer used.
  steps: [{to: To change it, oc: edit oauth cluster}]

- match: WellKnown\w+:.{0,400}(?:well-known|need at least \d+ kube-apiservers)
  about: platform
  is_vague: true
  example: "WellKnownAvailable: The well-known endpoint is not yet available: need at least 3 kube-apiservers, got 2"
  cause: Not every kube-apiserver serves the new OAuth metadata.
  cure: Bring back the control plane node whose kube-apiserver is missing or at an older revision.
  steps: [{to: To see their revisions, oc: get pods -n openshift-kube-apiserver -l apiserver -L revision -o wide}]
  rules: ["operator_degraded:kube-apiserver", "update_stuck:kube-apiserver"]

- match: (?:CustomRouteSync|CustomLogoSync|AuthStatusHandler)Degraded.{0,300}(?:not found|invalid|failed to)
  about: platform
  is_vague: true
  example: "CustomLogoSyncDegraded: custom logo file is invalid"
  cause: The console's customisation names an object that is missing or not valid.
  cure: Create the object in openshift-config again, or take the setting out.
  steps: [{to: To change the setting, oc: edit consoles.operator.openshift.io cluster}]

# The control plane.
- match: 'members are available, (?P<member><name>) (?:is unhealthy|has not started)'
  about: platform
  is_vague: true
  example: "EtcdMembersDegraded: 2 of 3 members are available, m1 is unhealthy"
  cause: The etcd member $member is not healthy.
  root: node $member
  cure: >-
    Start the member's machine if it is down. If the machine is gone, or the member's data is damaged, take a backup
    and replace the member as the documentation of etcd describes. Never work on two members at once.
  steps: [&etcd_pods {to: To see the members' pods, oc: get pods -n openshift-etcd -l app=etcd -o wide}]
  rules: ["node_not_ready:$member", etcd_unhealthy]

- match: |-
    wal.{0,40}(?:crc mismatch|file not found|corrupt)|failed to (?:recover v3 backend|find database snapshot)
    |member \S+ has already been bootstrapped|has been permanently removed|tocommit\(\d+\) is out of range
    |cluster ID mismatch
  about: platform
  is_vague: true
  example: "panic: failed to recover v3 backend from snapshot"
  cause: The data of this etcd member is damaged, or is not that of the cluster.
  cure: >-
    Take a backup from a healthy member, and then replace this one, as the documentation of etcd describes for a
    member whose pod is crash-looping.
  steps: [*etcd_pods]

- match: Missing \d+ available replica|NoReadyMachines|No ready control plane machines
  about: platform
  is_vague: true
  example: "Available=False (UnavailableReplicas): Missing 1 available replica(s)"
  cause: A control plane machine has no ready node.
  cure: Bring the machine's node back. If the Machine has failed, delete it, and the ControlPlaneMachineSet replaces it.
  steps: [&machines {to: To see the machines, oc: get machines.machine.openshift.io -n openshift-machine-api -o wide}]

- match: UpgradeBackupFailed|RecentBackup.{0,200}(?:failed|UpgradeBackupFailed)
  about: platform
  is_vague: true
  example: 'Precondition "EtcdRecentBackup" failed because of "UpgradeBackupFailed"'
  cause: The backup of etcd that the cluster takes before a minor update has failed.
  cure: Free space under /etc/kubernetes/cluster-backup on the control plane nodes, and delete the failed backup pod.
  steps: [{to: To find that pod, oc: get pods -n openshift-etcd}]

- match: MissingStaticPodControllerDegraded|static pod lifecycle failure
  about: platform
  is_vague: true
  example: 'MissingStaticPodControllerDegraded: static pod lifecycle failure - static pod: "etcd" didn''t show up'
  cause: A kubelet has not started the new revision of a static pod.
  cure: Restart the kubelet on the node that the message names. If that does not help, have a new revision rolled out.
  steps:
    - &new_revision
      to: To roll out a new revision, which restarts the component on one node at a time
      oc: >-
        patch $settings cluster --type=merge -p '{"spec":{"forceRedeploymentReason":"retry-$now"}}'

- match: Missing operand on node (?P<host><name>)
  about: platform
  is_vague: true
  example: "GuardControllerDegraded: Missing operand on node m1"
  cause: The component's static pod does not run on the node $host.
  root: node $host
  cure: Restart the kubelet on that node. If the pod stays away, have a new revision rolled out.
  steps: [*new_revision]
  rules: ["node_not_ready:$host"]

- match: missing required resources
  about: platform
  is_vague: true
  example: "InstallerControllerDegraded: missing required resources: configmaps: config-7"
  cause: A revision of the static pod lacks some of its ConfigMaps or Secrets.
  cure: Exempt the component's namespace from any tool that prunes objects, and have a new revision rolled out.
  steps: [*new_revision]

- match: \d of \d requested instances are unavailable
  about: platform
  is_vague: true
  example: "APIServerDeploymentDegraded: 1 of 3 requested instances are unavailable for apiserver.openshift-apiserver ()"
  cure: The component needs one pod on each control plane node. Bring back, or uncordon, the node that has none.
  steps: [{to: To see those nodes, oc: get nodes -l node-role.kubernetes.io/master}]

- match: GarbageCollectorDegraded.{0,200}(?:error fetching rules|error querying alerts)
  about: platform
  is_vague: true
  example: "GarbageCollectorDegraded: error fetching rules: dial tcp: connection refused"
  cause: The operator cannot ask the cluster's monitoring about the garbage collector.
  cure: Repair the monitoring stack, and the condition clears by itself.
  steps: [{to: To see its pods, oc: get pods -n openshift-monitoring}]
  rules: ["operator_degraded:monitoring", "operator_degraded:dns"]

- match: GarbageCollectorSyncFailed|stale GroupVersion discovery|unable to retrieve the complete list of server APIs
  about: platform
  is_vague: true
  example: "unable to retrieve the complete list of server APIs: metrics.example/v1: stale GroupVersion discovery"
  cause: An aggregated API does not answer, so the component cannot list the cluster's kinds.
  cure: Repair the server of the APIService that is not available. If its product was uninstalled, delete the APIService.
  steps: [&api_services {to: To see which APIs are available, oc: get apiservices}]

- match: APIServicesAvailable.{0,300}(?:not ready|not available|50[34])|failing or missing response from|currently unable to handle the request \(
  about: platform
  is_vague: true
  example: 'APIServicesAvailable: "apps.openshift.io.v1" is not ready: an attempt failed with statusCode = 503'
  cause: The kube-apiservers cannot reach the pods that serve an aggregated API.
  cure: *pod_network
  steps: [*api_services]
  rules: ["operator_degraded:network"]

- match: 'ConfigObservationDegraded: .{0,300}(?:secrets?|configmaps?)[ /]"?(?P<object><name>)'
  about: platform
  is_vague: true
  example: "ConfigObservationDegraded: error validating secret/api-cert: key not found"
  cause: The cluster's configuration names $object in openshift-config, which cannot be used.
  cure: Create or correct that object, or take the reference to it out of the configuration.
  steps: [{to: To see the references, oc: "get apiserver,oauth,proxy,images.config.openshift.io cluster -o yaml"}]

- match: EncryptionMigrationController\w*(?:Degraded|Progressing).{0,200}(?:migrat|failed)
  about: platform
  is_vague: true
  example: "EncryptionMigrationControllerProgressing: migrating resources to a new write key: [core/secrets]"
  cause: The rewriting of the encrypted objects has not finished.
  cure: It writes every Secret and ConfigMap, so exempt it from any webhook that refuses such writes.
  steps: [{to: To see the migrations, oc: get storageversionmigrations.migration.k8s.io -o yaml}]
  rules: [webhook_unreachable]

- match: ^The pod openshift-(?:etcd|kube-\S+)/installer-\S+ .{0,300}has failed|NodeInstallerDegraded.{0,80}failing on revision
  about: platform
  is_vague: true
  example: "NodeInstallerDegraded: 1 nodes are failing on revision 7"
  cure: >-
    The installer of the static pod has failed, and is retried only after a growing pause. Check that the node's pods
    can reach the API server, and then have a new revision rolled out.
  steps: [*new_revision]

- match: NodeInstallerProgressing.{0,300}achieved new revision
  unless: Degraded=True|Available=False
  about: platform
  is_vague: true
  example: "NodeInstallerProgressing: 3 nodes are at revision 8; 0 nodes have achieved new revision 10"
  cure: >-
    The new revision of the static pod is not being installed. If its number keeps rising, stop the tool that keeps
    changing the cluster's configuration or certificates. If it stands still, have a new revision rolled out.
  steps: [*new_revision]

# Machines, clouds and storage.
- match: Cannot complete login due to an incorrect user name or password|vsphere.{0,200}(?:NotAuthenticated|incorrect user name)
  about: platform
  is_vague: true
  example: "ServerFaultCode: Cannot complete login due to an incorrect user name or password."
  cause: vCenter refuses the cluster's login.
  root: Secret kube-system/vsphere-creds
  cure: Put the current user name and password in the Secret kube-system/vsphere-creds, and unlock the account.
  steps: [{to: To change the Secret, oc: edit secret vsphere-creds -n kube-system}]

- match: (?:vsphere|vcenter).{0,400}dial tcp (?P<address>[\w.:\[\]-]{1,300}:443).{0,20}(?:i/o timeout|no route to host|connection refused)
  about: platform
  is_vague: true
  example: "VSphereProblemDetectorControllerDegraded: failed to connect to vc: dial tcp 10.0.0.9:443: i/o timeout"
  cause: The cluster's pods cannot reach vCenter at $address.
  root: the way to vCenter
  cure: >-
    Start vCenter if it is down, and let the control plane's nodes through the firewall to $address. The operator tries
    again by itself. If vCenter has moved, correct its address in the ConfigMap openshift-config/cloud-provider-config,
    which can reboot the nodes.
  steps: [{to: To see the address that is set, oc: get configmap cloud-provider-config -n openshift-config -o yaml}]

- match: >-
    failed to apply / update \(apps/v1, Kind=(?P<kind>DaemonSet|Deployment)\) (?P<space><name>)/(?P<workload><name>): .{0,300}
    is invalid: .{0,2000}containers\[\d+\]\.(?:image: Required value|ports\[\d+\]\S{0,20}: Duplicate value)
  about: platform
  example: >-
    failed to apply / update (apps/v1, Kind=DaemonSet) openshift-multus/multus: DaemonSet.apps "multus" is invalid:
    [spec.template.spec.containers[2].image: Required value]
  cause: >-
    The $kind $space/$workload keeps parts of containers that the new release drops, because another field manager than
    the operator's present one owns them.
  root: $kind $space/$workload
  cure: >-
    Save the $kind, and find the other manager in its managedFields: a hand edit, or the operator of an old release. Remove
    that manager's entry, and the operator's next attempt can drop the old containers. Do not delete the $kind, whose pods
    may carry the nodes' network.
  steps:
    - {to: To see the managers, oc: get $kind $workload -n $space --show-managed-fields -o yaml}
    - {to: To remove the entry, oc: edit $kind $workload -n $space --show-managed-fields}

- match: (?:vsphere|vcenter).{0,300}(?:failed to (?:connect|access|find)|unable to (?:find|connect)|not found|Permission to perform)
  about: platform
  is_vague: true
  example: "VMwareVSphereControllerDegraded: failed to access datastore ds1: datastore not found"
  cause: The cluster cannot reach or find what its vSphere configuration names.
  root: the vSphere configuration
  cure: >-
    Correct the vCenter, datacenter, datastore and folder in the ConfigMap openshift-config/cloud-provider-config and
    in infrastructure/cluster, or the account's privileges on them. A change to the ConfigMap can reboot the nodes.
  steps: [{to: To see the configuration, oc: get configmap cloud-provider-config -n openshift-config -o yaml}]
  rules: [vsphere_csi_driver]

- match: |-
    credentials requests are failing to sync|CredentialsFailing|InvalidClientTokenId|SignatureDoesNotMatch|AuthFailure
    |AADSTS\d+|invalid_grant|InvalidAccessKeyId|InvalidIdentityToken|WebIdentityErr
  about: platform
  is_vague: true
  example: "Degraded=True (CredentialsFailing): 2 of 5 credentials requests are failing to sync."
  cause: The cloud refuses the cluster's credentials.
  root: the cloud credentials
  cure: >-
    Put valid credentials in the cloud's Secret in kube-system, such as aws-creds, azure-credentials or gcp-credentials.
    In Manual mode, renew each component's own Secret, and check the OIDC provider.
  steps:
    - &credentials_requests
      to: To see which requests fail
      oc: get credentialsrequests -n openshift-cloud-credential-operator -o yaml

- match: UnauthorizedOperation|AccessDenied|AuthorizationFailed|is not authorized to perform|googleapi.{1,10}403
  about: platform
  is_vague: true
  example: "AccessDenied: User is not authorized to perform: ec2:DescribeRegions"
  cause: The component's cloud account lacks a permission.
  cure: Grant the permission that the message names. The release's CredentialsRequests list all that it needs.
  steps: [*credentials_requests]

- match: minimum worker replica count|waiting for machines|machines? .{0,80}(?:in|phase) Failed
  about: platform
  is_vague: true
  example: "minimum worker replica count (2) not yet met: current running replicas 1, waiting for [w2]"
  cause: Too few worker machines are running.
  cure: Clear the error in the status of each Machine that is not running. Delete a failed one, and its MachineSet replaces it.
  steps: [*machines]
  rules: [csr_pending]

- match: StorageNotConfigured|storage backend not configured
  about: platform
  is_vague: true
  example: "Degraded=True (StorageNotConfigured): storage backend not configured"
  cause: The image registry is managed, and has no storage.
  cure: Set spec.storage, or set managementState to Removed if the cluster does not use the registry.
  steps: [&registry {to: To change the registry's configuration, oc: edit configs.imageregistry.operator.openshift.io cluster}]

- match: cannot use ReadWriteOnce access mode with|exactly one storage type should be configured
  about: platform
  is_vague: true
  example: "cannot use ReadWriteOnce access mode with RollingUpdate rollout strategy"
  cause: The image registry's storage settings do not fit together.
  cure: Keep one kind of storage in spec.storage. With a ReadWriteOnce claim, set replicas to 1 and rolloutStrategy to Recreate.
  steps: [*registry]

- match: unable to sync storage configuration
  about: platform
  is_vague: true
  example: "Unable to apply resources: unable to sync storage configuration: NoSuchBucket"
  cause: The image registry's operator cannot use the registry's storage.
  cure: Correct spec.storage, or the credentials in the Secret image-registry-private-configuration-user.
  steps: [*registry]

- match: ImagePrunerDegraded
  about: platform
  is_vague: true
  example: "ImagePrunerDegraded: Job has reached the specified backoff limit"
  cure: Delete the pruner's failed jobs. If they fail on an image name that is not valid, set ignoreInvalidImageReferences.
  steps: [{to: To delete the pruner's jobs, oc: delete jobs -n openshift-image-registry -l created-by=image-pruner}]

- match: ControllerConfig\S* "machine-config-controller" is invalid
  about: platform
  is_vague: true
  example: 'ControllerConfig.machineconfiguration.openshift.io "machine-config-controller" is invalid: [status.x]'
  cause: The machine config operator's ControllerConfig does not fit the CRD of the new release.
  cure: >-
    If the field comes from infrastructure/cluster, correct it there. Otherwise save a copy of the ControllerConfig and
    delete it, and the operator writes it anew. Ask support first, because a changed configuration reboots the nodes.
  steps: [&must_gather {to: To collect the data for a support case, oc: adm must-gather}]

# The network.
- match: InvalidOperatorConfig|InvalidClusterConfig|Not applying unsafe configuration change|operator configuration is invalid
  about: platform
  is_vague: true
  example: "Degraded=True (InvalidOperatorConfig): Not applying unsafe configuration change: cannot change ServiceNetwork"
  cause: The network's configuration has a change that the operator does not accept.
  cure: Set the field that the message names back to its old value.
  steps: [{to: To change it, oc: edit networks.operator.openshift.io cluster}]

- match: InvalidProxyConfig|configuration is invalid for proxy
  about: platform
  is_vague: true
  example: "The configuration is invalid for proxy 'cluster' (invalid noProxy: a b)"
  cause: The cluster's proxy configuration is not valid.
  cure: Correct the field that the message names. That rolls out to every node.
  steps: [{to: To change it, oc: edit proxies.config.openshift.io cluster}]

- match: (?:subnet|CIDR).{0,200}overlaps
  about: platform
  is_vague: true
  example: 'illegal network configuration: transit switch subnet "100.88.0.0/16" overlaps cluster subnet'
  cause: One of OVN-Kubernetes' internal subnets overlaps a network of the cluster.
  cure: Choose an unused range for the join, transit or masquerade subnet, under spec.defaultNetwork.ovnKubernetesConfig.
  steps: [{to: To change it, oc: edit networks.operator.openshift.io cluster}]
  rules: [ovn_transit_subnet]

- match: MTU \(\d+\).{0,120}too small|interface MTU.{0,120}(?:too small|less than)
  about: platform
  is_vague: true
  example: "MTU (1400) of network interface br-ex is too small for specified overlay MTU (1458)"
  cause: The MTU of the node's interface is too small for the cluster's network.
  cure: Give the node's interface its former MTU, in DHCP or in its NetworkManager profile.
  steps: [{to: To see the interfaces, look: ip link}]

- match: (?:br-ex|gateway interface).{0,120}(?:not found|no such|failed|does not exist)|error looking up gw interface|unable to find default gateway
  about: platform
  is_vague: true
  example: 'error looking up gw interface: "br-ex", error: Link not found'
  cause: The node $node has not set up the bridge br-ex.
  cure: >-
    The unit ovs-configuration builds the bridge at boot, from the interface with the default route. Correct that
    interface's NetworkManager profile, whose device may have a new name, and reboot the node.
  steps: [{to: To see why the unit failed, look: journalctl -b -u ovs-configuration --no-pager}]

- match: failed to find kubelet cgroup path
  about: platform
  is_vague: true
  example: "failed to start default node network controller: failed to find kubelet cgroup path"
  cause: This release's OVN-Kubernetes does not find the kubelet's cgroup, as on a node that still has cgroup v1.
  cure: >-
    Set cgroupMode to v2, and remove any MachineConfig with the kernel argument systemd.unified_cgroup_hierarchy=0.
    That reboots every node.
  steps: [{to: To change the mode, oc: edit nodes.config.openshift.io cluster}]
  rules: [cgroup_v1]

- match: (?:db\.sock|br-int\.mgmt).{0,80}(?:connection failed|No such file|refused)|ovs-vswitchd.{0,80}not running
  about: platform
  is_vague: true
  example: "ovs-vsctl: unix:/var/run/openvswitch/db.sock: database connection failed (No such file or directory)"
  cause: Open vSwitch does not run on the node $node.
  cure: >-
    After a change of the operating system, the files under /etc/openvswitch often have the wrong owner. Give them to
    the user openvswitch, or clear the error that the unit gives, and reboot the node.
  steps: [{to: To see why the units have failed, look: systemctl status ovsdb-server ovs-vswitchd --no-pager}]

- match: (?:can't initialize ip6?tables table|Module \S+ not found in directory)
  about: platform
  is_vague: true
  example: "iptables v1.8.8 (legacy): can't initialize iptables table `nat': Table does not exist"
  cause: The node's new kernel lacks a module that the pod needs.
  cure: Update the product to a version that supports this release's operating system, or set it to use nftables.
  rules: [kernel_module]

- match: ovsdb.{0,200}(?:syntax error|I/O error|cannot identify file type|unexpected file format)|ovn[ns]b_db\.db.{0,200}(?:corrupt|error)
  about: platform
  is_vague: true
  example: "ovsdb-server: ovsdb error: /etc/ovn/ovnsb_db.db: cannot identify file type"
  cause: A database of OVN on the node $node is damaged.
  cure: >-
    From 4.14, move the files /var/lib/ovn-ic/etc/ovn*.db aside on the node and delete its ovnkube-node pod, which
    builds them anew. On earlier releases the databases are shared, so open a support case.
  steps: [*must_gather]

- match: DNS "?default"? is degraded|DNSDegraded|No DNS pods are available
  about: platform
  is_vague: true
  example: "Degraded=True (DNSDegraded): DNS default is degraded"
  cure: >-
    Too few DNS pods are available. Bring back the nodes that are not ready, and check that spec.nodePlacement of
    dnses.operator.openshift.io/default selects some nodes.
  steps: [{to: To see the operator's own reason, oc: describe dnses.operator.openshift.io default}]
  rules: [node_not_ready]

# Monitoring, Insights, samples and OLM.
- match: |-
    (?:alertmanager|Alertmanager).{0,300}(?:Loading configuration file failed|unmarshal errors|undefined receiver
    |provision alertmanager configuration|failed to initialize from secret)
  about: platform
  is_vague: true
  example: "Alertmanager: provision alertmanager configuration: yaml: unmarshal errors"
  cause: Alertmanager does not accept its configuration.
  cure: Correct alertmanager.yaml in the Secret openshift-monitoring/alertmanager-main.
  steps:
    - {to: To save it as a file, oc: extract secret/alertmanager-main -n openshift-monitoring --to=.}
    - to: Once you have corrected the file
      oc: set data secret/alertmanager-main -n openshift-monitoring --from-file=alertmanager.yaml

- match: reserved label|externalLabels.{0,120}(?:reserved|not allowed|cannot be)
  about: platform
  is_vague: true
  example: 'externalLabels: reserved label "prometheus" may not be set'
  cause: The monitoring configuration sets an external label that is reserved.
  cure: Give the label another name.
  steps: [{to: To edit the configuration, oc: edit configmap cluster-monitoring-config -n openshift-monitoring}]
  rules: [monitoring_reserved_label]

- match: Forbidden.{1,3}updates to statefulset spec
  about: platform
  is_vague: true
  example: "spec: Forbidden: updates to statefulset spec for fields other than 'replicas' are forbidden"
  cause: A StatefulSet needs a change that the API server allows only for a new one.
  cure: Delete the StatefulSet with --cascade=orphan, which keeps its pods and claims. Its operator then creates it again.

- match: opening storage failed|(?:WAL|block|chunk).{0,80}corrupt|queries\.active.{0,80}permission denied|Unable to create mmap-ed active query log
  about: platform
  is_vague: true
  example: "opening storage failed: get segment range: segments are not sequential"
  cause: Prometheus cannot open its data.
  cure: >-
    Check that its volume is writable and has room. If the data is damaged, delete this replica's claim and pod, which
    loses the replica's history.
  steps: [{to: To list the claims, oc: get pvc -n openshift-monitoring}]

- match: Unable to report|UploadFailed|Reporting was not allowed|SCAAvailable|your Red Hat account is not enabled
  also: insights
  about: platform
  is_vague: true
  example: "insights: Degraded=True (UploadFailed): Unable to report: unable to build request"
  cause: The Insights operator cannot send its report to console.redhat.com.
  cure: >-
    Let the cluster reach console.redhat.com, with a valid cloud.openshift.com entry in the pull secret. On a
    disconnected cluster, remove that entry, which turns the reports off.

- match: FailedImageImports|Samples installed at .{0,80}with image import failures|ImagePullCredentials
  about: platform
  is_vague: true
  example: "Degraded=True (FailedImageImports): Samples installed at 4.18.9, with image import failures"
  cause: The samples operator cannot import its image streams.
  cure: >-
    Set samplesRegistry to a mirror, or list the streams in skippedImagestreams. Or set managementState to Removed,
    which deletes the samples.
  steps: [{to: To change that, oc: edit configs.samples.operator.openshift.io cluster}]

- match: packageserver.{0,200}(?:Failed|not ready|install timeout)|ClusterServiceVersionNotSucceeded
  about: platform
  is_vague: true
  example: "ClusterServiceVersion packageserver observed in phase Failed with reason: InstallCheckFailed"
  cause: OLM's package server does not become available.
  cure: Restart the package server. If its certificate has expired, delete the Secret packageserver-service-cert first.
  steps: [{to: To restart it, oc: delete pods -n openshift-operator-lifecycle-manager -l app=packageserver}]

- match: ProfileDegraded|Profiles? (?:failed to be applied|with bootcmdline conflict)|ProfileConflict
  about: platform
  is_vague: true
  example: "Degraded=True (ProfileConflict): 2/6 Profiles with bootcmdline conflict"
  cause: A Tuned profile cannot be applied to some nodes.
  cure: Correct your Tuned or PerformanceProfile. Nodes of one pool must have the same CPUs, and get the same profile.
  steps: [{to: To see which nodes fail, oc: get profiles.tuned.openshift.io -n openshift-cluster-node-tuning-operator}]
