# What operators say with Upgradeable=False, where no rule of its own has the cure. KnownError in ../known_errors.py
# describes the fields.
---
- match: '"(?P<set>\w+NoUpgrade)" does not allow updates'
  example: 'FeatureGatesUpgradeable: "TechPreviewNoUpgrade" does not allow updates'
  cause: The FeatureGate cluster has the feature set $set, which cannot be turned off again.
  root: FeatureGate cluster
  cure: >-
    There is no cure, and forcing the update is not supported. Stay on this minor release, or install a new cluster and
    move the workloads to it.

- match: 'Parent credentials? secret must be restored prior to upgrade: (?P<space><name>)/(?P<secret><name>)'
  example: "Parent credentials secret must be restored prior to upgrade: kube-system/aws-creds"
  cause: The Secret $space/$secret, from which the operator makes the cloud credentials of a new release, is missing.
  root: Secret $space/$secret
  cure: >-
    Create the Secret $space/$secret again, with an administrator's cloud credentials under the keys that the installer
    gave it. If it was removed on purpose, you can remove it again once the update is complete.

- match: Error determining if cluster can be upgraded|Error getting ClusterVersion while determining upgradability
  example: "Error determining if cluster can be upgraded: etcdserver: request timed out"
  cause: The cloud credential operator could not read its configuration or its root Secret from the API server.
  cure: >-
    The operator tries again by itself. If the refusal stays while the API server is healthy, restart the operator.
  steps:
    - to: To restart it
      oc: delete pods -n openshift-cloud-credential-operator -l app=cloud-credential-operator

- match: machine config pools' builds have been interrupted
  example: One or more machine config pools' builds have been interrupted, please see `oc get mcp` for further details
  cause: The build of a pool's custom node image was interrupted, as happens when its Job or its pod is deleted.
  cure: >-
    Start the build again: put the annotation machineconfiguration.openshift.io/rebuild on the pool's MachineOSConfig.
    The pool's nodes reboot into the new image once it is built.
  steps: [{to: To find the interrupted build and its MachineOSConfig, oc: "get machineosbuilds,machineosconfigs"}]

- match: Upgrades have been disabled due to boot image update failures
  example: "Upgrades have been disabled due to boot image update failures: Boot image controller is degraded: 1 Degraded"
  cause: The cluster could not give every MachineSet a new boot image.
  cure: >-
    Repair or delete each MachineSet that the message names. If one has to keep its boot image, set
    spec.bootImageSkewEnforcement of the MachineConfiguration cluster, and then opt out of boot image updates.
  steps: [{to: To see the condition BootImageUpdateDegraded, oc: describe machineconfiguration cluster}]

- match: the cluster is using (?:OCP|RHCOS) boot image version (?P<version>[\d.-]+)
  example: Upgrades have been disabled because the cluster is using OCP boot image version 4.10.3, which is below the
  cause: The cluster's boot images are on record as $version, which is too old.
  cure: >-
    Update the boot images of new nodes, and record their version in spec.bootImageSkewEnforcement of the
    MachineConfiguration cluster.
  rules: [boot_image_skew]

- match: error(?:[(]s[)])? with cluster extension (?P<extension><name>)
  example: "InstalledOLMOperatorsUpgradeable: error(s) with cluster extension db: error in bundle db.v1: invalid version"
  cause: OLM cannot tell which releases the ClusterExtension $extension supports, because its bundle's metadata is faulty.
  root: ClusterExtension $extension
  cure: Update the ClusterExtension $extension to a bundle with a valid olm.maxOpenShiftVersion, or uninstall it.
  steps: [{to: To see its bundle, oc: describe clusterextension $extension}]

- match: FailureGettingExtensionMetadata
  unless: with cluster extension
  example: "Upgradeable=False (InstalledOLMOperators_FailureGettingExtensionMetadata): error returning the last release"
  cause: OLM cannot read which bundle a ClusterExtension has installed.
  cure: Finish or remove the installation of each ClusterExtension that is not Installed.
  steps: [{to: To list them, oc: get clusterextensions}]

- match: haproxy "(?P<version>[\d.]+)" is being removed in the next release
  also: ingresscontroller "(?P<router><name>)" is not upgradeable(?:(?!ingresscontroller ").){0,2000}haproxy "
  example: >-
    Some ingresscontrollers are not upgradeable: ingresscontroller "default" is not upgradeable: OperandsNotUpgradeable:
    One or more managed resources are not upgradeable: haproxy "2.8" is being removed in the next release
  cause: The IngressController $router runs HAProxy $version, which the next release does not have.
  root: IngressController openshift-ingress-operator/$router
  cure: Test your routes with the release's default HAProxy, then remove spec.haproxyVersion.
  steps:
    - to: To remove the field, which restarts the routers
      oc: patch ingresscontroller $router -n openshift-ingress-operator --type=merge -p '{"spec":{"haproxyVersion":null}}'

# The storage operator's checks of vSphere.
- match: found older vcenter version (?P<version>[\d.]+), minimum required version (?:for upgrade )?is (?P<least>\d[\d.]*\d)
  example: found older vcenter version 6.7.3, minimum required version for upgrade is 7.0.2
  cause: vCenter is at $version, and the vSphere CSI driver needs $least.
  cure: Have vCenter and its ESXi hosts updated to $least or later.
  steps: &check_vsphere
    - to: To have the operator check again at once, restart it
      oc: delete pods -n openshift-cluster-csi-drivers -l name=vmware-vsphere-csi-driver-operator

- match: host (?P<host>\S+) is on ESXI version (?P<version>[\d.]+), which is below minimum required version (?P<least>\d[\d.]*\d)
  example: host host-12 is on ESXI version 7.0.1, which is below minimum required version 7.0.2 for cluster upgrade
  cause: The ESXi host $host is at $version, and the vSphere CSI driver needs $least.
  cure: >-
    Have each host that runs a node updated to $least or later, or move the nodes to newer hosts. The message names
    only one host.
  steps: *check_vsphere

- match: node (?P<vm><name>) has hardware version (?P<version>[\w-]+), which is below the minimum required version (?P<least>\d+)
  example: node worker-0 has hardware version vmx-13, which is below the minimum required version 15
  cause: The virtual machine of the node $vm has the hardware version $version, and the vSphere CSI driver needs $least.
  cure: >-
    One node at a time, drain it, shut it down, upgrade its VM compatibility in vCenter, start it and uncordon it. Upgrade
    the template for new nodes too. The message names only one node.
  steps: *check_vsphere

- match: node (?P<vm><name>) is not a vSphere node
  example: "node metal-0 is not a vSphere node: platform-type label is not set to vsphere"
  cause: The node $vm is no virtual machine of vSphere, and the vSphere CSI driver supports no mixed clusters.
  cure: >-
    Remove the node from the cluster. If it is a virtual machine, set disk.EnableUUID on it, and let it join again. A
    cluster that needs such nodes has to do without the driver: set managementState of its ClusterCSIDriver to Removed.

- match: vsphere_connection_failed|VSphereCSIDriverOperatorCRUpgradeable.{0,80}Failed to connect to vSphere
  example: "Upgradeable=False (VSphereCSIDriverOperatorCR_VMwareVSphereController_vsphere_connection_failed): Failed to connect"
  cause: The storage operator cannot log in to vCenter.
  cure: >-
    Check the user and the password in the Secret kube-system/vsphere-creds, the server and the datacenter in the
    ConfigMap openshift-config/cloud-provider-config, and that the control plane can reach vCenter on port 443.
  steps: *check_vsphere

- match: (?:unable|failed) to find VM (?P<vm><name>) by UUID
  example: unable to find VM worker-0 by UUID 4201a2b3
  cause: vCenter does not show the storage operator the virtual machine of the node $vm.
  cure: >-
    Check that the virtual machine is in a datacenter of the ConfigMap openshift-config/cloud-provider-config, and that
    the cluster's vCenter user may see it. If the machine is gone, delete its Node.
  steps: *check_vsphere

- match: resource deletions are in progress; resources=(?P<objects>.{1,300})
  example: >-
    Cluster minor level upgrades are not allowed while resource deletions are in progress; resources=Namespace "old"
  cause: The last update deleted $objects, and the deletion has not finished.
  cure: >-
    A deletion usually ends within minutes. If it does not, look at the object's finalizers, and repair the controller or
    the API service that they wait for. Do not remove a finalizer by hand.
