# What a node reports: the errors of its machine config daemon, of rpm-ostree and of its kubelet.
# The daemon wraps each cause in the step that failed, so the causes come first and the steps last.
# It retries every minute, so removing a cause resumes the update, with its reboot.
---
# Room on the node.

- match: (?:Installing kernel|Bootloader write config|/boot\b|vmlinuz|initramfs).{0,300}No space left on device
  about: node
  example: "possible root cause: error: Installing kernel: regfile copy: No space left on device"
  cause: Its /boot is too full for the new kernel.
  cure: >-
    Make room in /boot, which has space for only two or three kernels. Unpin any pinned deployment with ostree admin pin
    --unpin, and remove files that were put there by hand, such as kdump images. Then retry the update.
  rules: ["node_disk_space:$node"]
  steps:
    - {to: To see the deployments and their pins, look: rpm-ostree status}
    - {to: To remove the rollback deployment, change: rpm-ostree cleanup --rollback}
    - &forget
      to: To make the daemon forget the update that failed
      change: mv /etc/machine-config-daemon/currentconfig /root/currentconfig.saved
      without_undo: is undone by moving the file back
    - &force
      to: To make the daemon skip its checks, rewrite the node's files and update again
      change: touch /run/machine-config-daemon-force
      reboot: at_once

- match: /run/mco-\S{0,300}.{0,300}No space left on device
  about: node
  example: "error: unable to extract layer: write /run/mco-machine-os-content/os-content-1/srv/repo/a: no space left on device"
  cause: Its /run, which is in memory, is too small for the unpacked operating system.
  cure: Reboot the node, which empties /run. If the error returns, give the machine more memory.
  steps:
    - {drain_and_reboot: true}

- match: min-free-space-(?:percent|size)|No space left on device|Disk quota exceeded
  about: node
  example: "error: Importing: Writing content object: min-free-space-percent '3%' would be exceeded, at least 2.1 MB requested"
  cause: Its root disk is too full for the new operating system.
  cure: Free several gigabytes on the node, or grow its disk. The daemon then goes on by itself, and reboots the node.
  rules: ["node_disk_space:$node"]
  steps:
    - &room {to: To see how much room there is, look: df -h /sysroot /var /boot}
    - &prune {to: To remove the images that no container uses, change: crictl rmi --prune, without_undo: only costs new pulls}
    - {to: To remove rpm-ostree's caches and temporary files, change: rpm-ostree cleanup --base --repomd, without_undo: needs no undoing}

# rpm-ostree itself.

- match: Transaction in progress|(?:sysroot|system transaction).{0,40}(?:lock|in progress)
  about: node
  example: "error running rpm-ostree cleanup -p: error: Transaction in progress: rebase ostree-unverified-registry:quay.io/a"
  cause: An earlier transaction of rpm-ostree has hung, and keeps out the next.
  cure: Restart rpm-ostree's service. The daemon then goes on by itself, and reboots the node.
  steps:
    - &restart {to: To restart the service, change: systemctl restart rpm-ostreed, without_undo: needs no undoing}

- match: >-
    rpm-?ostree.{0,300}(?:Timeout was reached|Could not activate remote peer|Failed to activate service|Bus owner changed|Job
    for rpm-ostreed|Loading sysroot|Message recipient disconnected|Could not connect|not authorized|signal: killed)|Job for rpm-ostreed
  about: node
  example: "error running rpm-ostree status --json: error: Loading sysroot: Timeout was reached"
  cause: The service rpm-ostreed does not start or has died.
  cure: >-
    Restart the service, after which the daemon goes on and reboots the node. If it fails again, its journal names the
    reason, which is often a slow disk, too little memory, or a drop-in with a bad proxy setting.
  steps:
    - *restart
    - &journal {to: To see the service's journal, look: journalctl -u rpm-ostreed -n 50 --no-pager}

# Packages that were layered or overridden. A change that waits for a reboot would be discarded at the daemon's next try.

- match: 'Packages? not found: (?P<packages>[\w.+-]+?(?:, [\w.+-]+?)*)(?=n?: exit|n?"| |$)'
  unless: rpm-ostree (?:update|override) .{0,400}--install
  about: node
  example: "error running rpm-ostree rebase: error: Packages not found: glusterfs, glusterfs-fuse"
  cause: "It requests packages that the new release does not have: $packages."
  cure: >-
    Remove the requests on this node, and on the others before their turn comes. If a MachineConfig asks for the
    packages as an extension, remove the extension there instead.
  rules: ["node_packages:$node"]
  steps:
    - to: To remove the packages
      change: rpm-ostree uninstall --reboot $packages...
      reboot: at_once
      undo: rpm-ostree install --reboot $packages...

- match: CPU does not support x86-64-v\d|Sanity-checking final rootfs.{0,200}exited with code 127
  about: node
  example: "error: Sanity-checking final rootfs: bwrap(/usr/bin/true): Child process exited with code 127"
  cause: The programs of the new operating system do not start on it, most likely because its CPU is too old for them.
  cure: >-
    RHEL 9 and CentOS Stream 9 need x86-64-v2, and their release 10 needs x86-64-v3. If the node lacks that level, shut it
    down and give the virtual machine a newer CPU model, such as the host's own, or replace the machine. Do the same for
    the other nodes before their turn comes. The daemon tries again by itself.
  rules: ["node_cpu_level:$node"]
  steps: [{to: To see which levels the CPU supports, look: /lib64/ld-linux-x86-64.so.2 --help}]

- match: No packages in transaction|No enabled repositories|is already provided by|is already (?:requested|layered)
  about: node
  example: "error running rpm-ostree kargs --append=a=1: error: No packages in transaction"
  cause: It still requests packages, layered by hand or by an old release, that rpm-ostree cannot or need not install.
  cure: >-
    Remove each package under LayeredPackages or InactiveRequests that is no extension of a MachineConfig, with
    rpm-ostree uninstall --reboot and its name. Do the same on the other nodes before their turn comes.
  rules: ["node_packages:$node"]
  steps:
    - &requests {to: To see the requests, look: rpm-ostree status --verbose --booted}
    - &reset
      to: Or, only if the pool has no extension and the default kernel, to drop every request and override
      change: rpm-ostree reset --reboot
      reboot: at_once
      without_undo: is undone only by installing each package again

- match: Package/capability '(?P<package>[\w.+-]+)' is not currently requested
  about: node
  example: "error: Package/capability 'usbguard' is not currently requested"
  cause: The daemon wants to remove the package $package, which someone has already removed by hand.
  cure: Request the package again, so that the daemon finds what it expects. It then removes the package itself.
  steps:
    - to: To request the package
      change: rpm-ostree install --allow-inactive --reboot $package
      reboot: at_once
      undo: rpm-ostree uninstall --reboot $package

- match: >-
    Could not depsolve transaction|nothing provides|conflicting requests|cannot install both|none of the providers can
    be installed|conflicts with file from package|Some base packages would be replaced|Forbidden base package
    replacements|Checkout \S+: .{0,300}File exists|Hardlinking \S+ to \S+ File exists|No installed package matches|Running
    %(?:pre|post)\w* for|Base packages not marked to be removed
  about: node
  example: "error: Could not depsolve transaction; 1 problem detected:\nProblem: package a-1 requires b = 2, but none of the providers can be installed"
  cause: A package that is layered or overridden on it does not fit the new operating system.
  cure: >-
    Remove the package that the message names with rpm-ostree uninstall --reboot, or its override with rpm-ostree
    override reset --reboot. Do the same on the other nodes before their turn comes. If a MachineConfig asks for the
    package as an extension, remove the extension there instead.
  rules: ["node_packages:$node"]
  steps: [*requests, *reset]

- match: (?:Updating rpm-md repo|Failed to download metadata for repo|cannot update repo) '(?P<repository>[\w.-]+)'|repomd\.xml
  about: node
  example: "error: Updating rpm-md repo 'fedora': cannot update repo 'fedora': Cannot download repomd.xml: Curl error (6)"
  cause: It has a package repository enabled that it cannot reach.
  cure: >-
    Set enabled=0 for that repository in /etc/yum.repos.d on the node, or let the node reach it. rpm-ostree asks
    repositories only while packages are layered, so removing those that you added by hand cures it too.
  rules: ["node_packages:$node"]
  steps:
    - {to: To find the enabled repositories, look: grep -rl enabled=1 /etc/yum.repos.d}
    - *requests

- match: >-
    invalid extensions? found|Packages? not found|extension packages are missing|extension .{0,60}verification
    failed|unhandled kernel type|64k-pages is only supported
  about: node
  example: "invalid extensions found: [kernel-debug]"
  cause: A MachineConfig asks for an extension or a kernel that the new release does not have.
  cure: >-
    Remove it from the MachineConfig. If the node stays on the old rendered configuration, set its annotation
    machineconfiguration.openshift.io/desiredConfig to the pool's new one. The node then reboots.
  steps:
    - to: To see which MachineConfig asks for it
      oc: get machineconfigs -o custom-columns=NAME:.metadata.name,EXTENSIONS:.spec.extensions,KERNEL:.spec.kernelType

# Pulling the operating system's image.

- match: proxyconnect|Proxy Authentication Required
  about: node
  example: 'pinging container registry quay.io: Get "https://quay.io/v2/": proxyconnect tcp: dial tcp 10.0.0.9:3128: i/o timeout'
  cause: It cannot get through its proxy to the registry.
  cure: >-
    Repair the proxy, or allow the node and the registry there. The node uses the proxy in its /etc/mco/proxy.env, and
    gets a change to the Proxy object only with its next configuration. The daemon retries by itself, and then reboots the node.
  steps:
    - {to: To see the cluster's proxy, oc: describe proxy.config.openshift.io cluster}

- match: >-
    lookup (?P<host><name>)(?: on \S+)?:.{0,200}(?:no such host|i/o timeout|server misbehaving|connection refused|name
    resolution)
  about: node
  example: >-
    pinging container registry quay.io: Get "https://quay.io/v2/": dial tcp: lookup quay.io on 10.0.0.2:53: read udp
    10.0.0.6:4->10.0.0.2:53: i/o timeout
  cause: The name $host cannot be resolved from that node, so its DNS is at fault.
  cure: >-
    Repair the node's DNS: the servers in its /etc/resolv.conf, and the firewall on the way to them. The daemon retries
    by itself, and then reboots the node.
  steps:
    - {to: To try the name from the node, look: getent hosts $host}
    - {to: To see the node's name servers, look: cat /etc/resolv.conf}

- match: "x509: certificate has expired or is not yet valid"
  about: node
  example: 'Get "https://mirror.lab:5000/v2/": x509: certificate has expired or is not yet valid'
  cause: The certificate of a server that it needs has expired, or the node's clock is wrong.
  cure: Renew the certificate of the server that the message names, or correct the node's time source.
  steps:
    - {to: To check the node's clock, look: chronyc tracking}

- match: >-
    (?:registry|docker://|/v2/).{0,400}x509: (?:certificate signed by unknown|certificate is (?:valid for|not
    valid)|certificate relies on|cannot validate)
  about: node
  example: >-
    pinging container registry mirror.lab:5000: Get "https://mirror.lab:5000/v2/": x509: certificate signed by unknown
    authority
  cause: It does not trust the certificate of the registry, or of a proxy on the way.
  cure: >-
    Give the registry a certificate for its name, and add its CA to the ConfigMap that spec.additionalTrustedCA of
    images.config.openshift.io/cluster names. The key is the registry's host, with two dots before a port. That reaches
    even a degraded node, and the daemon then goes on and reboots it.
  steps:
    - {to: To see which ConfigMap that is, oc: get images.config.openshift.io cluster -o yaml}
    - {to: To see which registries' CAs the node has, look: ls /etc/docker/certs.d}

- match: Source image rejected|rejected by policy|is blocked in /etc/containers|A signature was required
  about: node
  example: "error: Creating importer: Source image rejected: A signature was required, but no signature exists"
  cause: Its image policy rejects the operating system's image.
  cure: >-
    Allow the release's registry in registrySources of images.config.openshift.io/cluster. If a signature is missing,
    mirror the release's signatures with its images.
  rules: ["registry_policy:cluster"]
  steps:
    - {to: To see the node's policy, look: cat /etc/containers/policy.json}

- match: >-
    (?:reading|fetching|initializing source|pull).{0,600}(?:manifest unknown|name unknown|blob unknown|was deleted or
    has expired|404 Not Found)
  about: node
  example: >-
    initializing source docker://quay.io/a@sha256:1: (Mirrors also failed: [mirror.lab/a@sha256:1: reading manifest
    sha256:1 in mirror.lab/a: manifest unknown])
  cause: The registry or its mirror lacks an image that the node needs.
  cure: >-
    Mirror the whole release again, with its operating system and extension images. If a MachineConfig sets osImageURL,
    push that image or correct the name. The daemon retries by itself, and then reboots the node.
  steps:
    - {to: To see the node's mirrors, look: cat /etc/containers/registries.conf}

- match: >-
    (?:pull|manifest|image|docker://|token).{0,600}(?:unauthorized|authentication required|invalid
    username/password|access to the (?:requested )?resource is (?:denied|not authorized))
  unless: Mirrors also failed
  about: node
  example: >-
    error: Creating importer: reading manifest sha256:1 in quay.io/a: unauthorized: access to the requested resource is
    not authorized
  cause: The registry refuses its login.
  cure: >-
    Put a valid login for that registry in the Secret openshift-config/pull-secret. A degraded node does not get the new
    Secret, so also write it to /var/lib/kubelet/config.json on the node. If the daemon then reports that file as
    changed, create /run/machine-config-daemon-force there, which reboots the node and cannot be undone.
  steps:
    - to: To replace the Secret from a file, of which you should first keep the old content
      oc: set data secret/pull-secret -n openshift-config --from-file=.dockerconfigjson=pull-secret.json

- match: >-
    toomanyrequests|429 Too Many Requests|(?:status|StatusCode):? 50[0234]|50[0234] (?:Bad Gateway|Service
    Unavailable|Gateway Time|Internal Server)
  also: docker://|registry|manifest|blob
  about: node
  example: "reading blob sha256:1: received unexpected HTTP status: 502 Bad Gateway"
  cause: The registry, or a proxy before it, is failing or limits the node's requests.
  cure: Check the registry's status, or repair your mirror. The daemon retries by itself, and then reboots the node.

- match: >-
    (?:pinging container registry|docker://|/v2/|reading blob|fetching blob).{0,600}(?:i/o timeout|connection
    (?:refused|reset|timed out)|no route to host|network is unreachable|TLS handshake timeout|deadline exceeded|unexpected EOF|Forbidden)
  unless: Mirrors also failed
  about: node
  example: 'pinging container registry quay.io: Get "https://quay.io/v2/": dial tcp 3.1.2.4:443: i/o timeout'
  cause: It cannot reach the registry that has the operating system's image.
  cure: >-
    Let the node reach the registry through your firewall or proxy. For quay.io that includes its hosts cdn.quay.io and
    cdn01.quay.io to cdn06.quay.io. A disconnected cluster needs a mirror for this repository. The daemon retries by
    itself, and then reboots the node.
  steps:
    - {to: To see the node's mirrors, look: cat /etc/containers/registries.conf}

# ostree's repository and the step at shutdown.

- match: >-
    Finalizing (?:SELinux|deployment).{0,200}(?:selinux|semodule|Child process)|semodule|Failed to
    (?:load|resolve).{0,80}(?:policy|typeattributeset)
  about: node
  example: >-
    possible root cause: error: Finalizing deployment: Finalizing SELinux policy: failed to run semodule: Child process
    exited with code 1
  cause: Its SELinux policy, which was changed on the node, cannot be rebuilt for the new operating system.
  cure: Remove the policy module that was added by hand, with semodule -r and its name. Then retry the update.
  rules: ["node_selinux:$node"]
  steps:
    - {to: "To list the modules, of which those added by hand have priority 400", look: semodule --list-modules=full}
    - *forget
    - *force

- match: During /etc merge|Modified config file newly defaults to directory|cannot merge
  about: node
  example: "possible root cause: error: During /etc merge: Modified config file newly defaults to directory 'a', cannot merge"
  cause: A file in its /etc cannot be carried over to the new operating system.
  cure: Move the file that the message names out of /etc, or clear its immutable flag. Then retry the update.
  steps:
    - &finalizing {to: To see what failed at the last shutdown, look: journalctl -b -1 -u ostree-finalize-staged --no-pager}
    - *forget
    - *force

- match: >-
    grub2-mkconfig|Bootloader write config|Remounting /(?:boot|sysroot)|/boot\b.{0,80}(?:Read-only file system|not
    mounted)|opendir\(boot
  about: node
  example: "possible root cause: error: Bootloader write config: grub2-mkconfig: Child process exited with code 1"
  cause: The boot entry of the new operating system could not be written.
  cure: >-
    Check that /boot is mounted from the node's own disk, and that no second disk has a partition with the label boot.
    Then retry the update.
  steps:
    - {to: To see the disks and their labels, look: lsblk --fs}
    - *forget
    - *force

- match: >-
    No such metadata object|Corrupted (?:file|metadata) object|Couldn't find file object|Invalid checksum|Missing
    (?:base image )?ref
  about: node
  example: "error: Importing: No such metadata object 4a5d.dirtree"
  cause: Its ostree repository is damaged.
  cure: Clear the cached images so that they are pulled again. If the check still finds damage, replace the node.
  steps:
    - {to: To clear the caches, change: rpm-ostree cleanup --base --pending --repomd, without_undo: needs no undoing}
    - {to: "To check the repository, which takes minutes", look: ostree fsck}

- match: Input/output error|Structure needs cleaning
  about: node
  example: "error: Writing content object: fsync: Input/output error"
  cause: Its disk or its file system is failing.
  cure: Repair the node's storage, or replace the node.
  steps:
    - {to: To see the kernel's errors, look: journalctl -k -p err --no-pager}

- match: Old and new refs are equal
  about: node
  example: "error running rpm-ostree rebase: error: Old and new refs are equal: ostree-unverified-registry:quay.io/a@sha256:1"
  cause: It already has the new operating system, as after a rebase by hand, and the daemon does not expect that.
  cure: Make the daemon take the node as it is.
  steps:
    - {to: To check that the booted image is the one in the message, look: rpm-ostree status}
    - *force

- match: expected target osImageURL "(?P<image>[\w.:/@-]+)", have
  about: node
  example: >-
    unexpected on-disk state validating against rendered-worker-1: expected target osImageURL "quay.io/a@sha256:2", have
    "quay.io/a@sha256:1"
  cause: It has booted another operating system than its configuration has, so the new one failed at shutdown or was rolled back.
  cure: First cure whatever failed at the shutdown, or the node will come back the same. Then retry the update.
  steps:
    - *finalizing
    - *forget
    - *force
    - to: From 4.12, and only if that brings the same error back, to switch the image yourself
      change: rpm-ostree rebase --experimental --reboot ostree-unverified-registry:$image
      reboot: at_once
      without_undo: cannot be undone once the daemon has started

# Drift.

- match: 'mode mismatch for file:? "?(?P<path>/[\w./@+=-]+)"?; expected: \S*?/(?P<mode>0[0-7]+); received: \S*?/(?P<was>0[0-7]+)'
  about: node
  example: 'mode mismatch for file: "/etc/motd"; expected: -rw-r--r--/420/0644; received: -rwxr-xr-x/493/0755'
  cause: "Its files have drifted from its configuration: the mode of $path was changed."
  cure: Put the mode back. The daemon then goes on by itself, and reboots the node if an update is waiting.
  rules: ["node_drift:$node"]
  steps:
    - {to: To put the mode back, change: chmod $mode $path, undo: chmod $was $path}

- match: (?:content|mode) mismatch for file:? "?(?P<path>/[\w./@+=-]+)
  about: node
  example: 'unexpected on-disk state validating against rendered-worker-1: content mismatch for file "/etc/chrony.conf"'
  cause: "Its files have drifted from its configuration: $path was changed on the node."
  cure: >-
    Restore the file, for example from another node of the pool, and the daemon goes on by itself. Or have the daemon
    overwrite it. To keep the change, put it in a MachineConfig. If a tool made the change, stop that tool first.
  rules: ["node_drift:$node"]
  steps:
    - {to: To keep a copy of the changed file, change: cp -a --backup=numbered $path /root/, without_undo: needs no undoing}
    - *force

- match: >-
    could not stat file|content mismatch|mode mismatch|state mismatch|invalid unit masked setting|expected enabled=\w+,
    but systemd reports|error while evaluation symlink
  about: node
  example: >-
    unexpected on-disk state validating against rendered-worker-1: could not stat file "/etc/a": no such file or
    directory
  cause: "Its files have drifted from its configuration: a file or a unit was removed, masked or switched on the node."
  cure: Put back what the message names, and the daemon goes on by itself. Or have the daemon rewrite the node's files.
  rules: ["node_drift:$node"]
  steps: [*force]

- match: 'missing expected kernel arguments: \[(?P<argument>[^\s\]]+)'
  about: node
  example: "unexpected on-disk state validating against rendered-worker-1: missing expected kernel arguments: [nosmt]"
  cause: It has lost kernel arguments that its configuration has.
  cure: Add each argument that the message names. Forcing the daemon does not add them.
  rules: ["node_drift:$node"]
  steps:
    - to: To add the first
      change: rpm-ostree kargs --reboot --append-if-missing=$argument
      reboot: at_once
      undo: rpm-ostree kargs --reboot --delete-if-present=$argument

- match: rpm-ostree kargs.{0,600}--delete[= ](?P<argument>\S+?):? .{0,600}(?:No (?:key|karg) '|Multiple values for key)
  about: node
  example: "error running rpm-ostree kargs --delete=nosmt --append=a=1: error: No key 'nosmt' found"
  cause: The daemon cannot remove a kernel argument, because the node's arguments were changed by hand.
  cure: >-
    Give the node each argument that the daemon wants to delete exactly once, with rpm-ostree kargs --reboot and
    --append or --delete. That reboots the node, and the daemon then goes on.
  steps:
    - {to: To see the node's arguments, look: rpm-ostree kargs}

# The configuration.

- match: refusing to modify FIPS
  about: node
  example: >-
    can't reconcile config rendered-worker-1 with rendered-worker-2: detected change to FIPS flag; refusing to modify
    FIPS on a running cluster
  cause: A MachineConfig changes the FIPS mode, which is fixed at installation.
  cure: &revert >-
    Revert or delete that MachineConfig. If the node then stays on the bad rendered configuration, set its annotation
    machineconfiguration.openshift.io/desiredConfig to the pool's new one. The node may then reboot.
  steps:
    - &newest {to: "To see the MachineConfigs, the newest last", oc: get machineconfigs --sort-by=.metadata.creationTimestamp}

- match: >-
    ignition (?P<section>\w+(?: groups| user)?) section contains (?:unsupported )?changes
  about: node
  example: >-
    can't reconcile config rendered-worker-1 with rendered-worker-2: ignition disks section contains changes:
    unreconcilable
  cause: A MachineConfig changes Ignition's $section section, which cannot be changed on an installed node.
  cure: *revert
  steps: [*newest]

- match: >-
    can't reconcile config|not reconcilable|unreconcilable\W*$|Append is not supported|parsing (?:old|new) Ignition
    config failed|could(?: not|n't) decode file
  about: node
  example: "can't reconcile config rendered-worker-1 with rendered-worker-2: ignition file /etc/hosts includes append"
  cause: A MachineConfig makes a change that the daemon cannot apply.
  cure: *revert
  steps: [*newest]

- match: >-
    error (?:enabling|disabling) units?|error trying to enable unit|Failed to (?:enable|disable) unit|error running
    preset on unit
  about: node
  example: "error enabling units: Failed to enable unit: Unit file backup.service does not exist."
  cause: A MachineConfig switches a systemd unit that is missing, masked or malformed on the node.
  cure: >-
    Give the unit its contents in that MachineConfig, or remove it there. If the node then stays on the bad rendered
    configuration, set its annotation machineconfiguration.openshift.io/desiredConfig to the pool's new one. The node
    then reboots.
  steps: [*newest]

- match: (?:rename|open|remove|unlink\w*|chmod|chown) (?:\S+ )?(?P<path>/etc/[\w./@+=-]+):? operation not permitted
  about: node
  example: "rename /etc/.resolv.conf123 /etc/resolv.conf: operation not permitted"
  cause: The daemon cannot replace $path, which has probably been made immutable.
  cure: Clear the flag. The daemon then goes on by itself, overwrites the file and reboots the node.
  steps:
    - {to: To clear the flag, change: chattr -i $path, undo: chattr +i $path}

- match: >-
    (?:failed to create directory|mkdir|open|rename) .{0,300}(?:read-only file system|operation not permitted|not a
    directory|is a directory)
  about: node
  example: 'failed to create directory "/usr/share/a": mkdir /usr/share/a: read-only file system'
  cause: A MachineConfig writes to a path where the node allows no such file.
  cure: >-
    Move the file to /etc, /var or /usr/local in that MachineConfig. If the node then stays on the bad rendered
    configuration, set its annotation machineconfiguration.openshift.io/desiredConfig to the pool's new one. The node
    then reboots.
  steps: [*newest]

- match: failed to retrieve (?:UserID|GroupID|file ownership)
  about: node
  example: 'failed to retrieve file ownership for file "/etc/a": failed to retrieve UserID for username: app'
  cause: A MachineConfig gives a file to a user or a group that the node does not have.
  cure: *revert
  steps: [*newest]

- match: bootstrap generated MC .{0,200}(?:do|does) not match
  about: node
  example: "bootstrap generated MC rendered-master-1 and in-cluster generated MC rendered-master-2 for this node do not match."
  cause: It was installed with another configuration than the cluster renders, because a setting changed during the installation.
  cure: Undo the change that the difference shows, so that the cluster renders the node's configuration again.
  steps:
    - {to: "To see the difference, which may hold secrets", look: cat /etc/machine-config-daemon/bootstrapconfigdiff}

- match: (?:reloading|restarting) (?P<unit>[\w@.-]+) (?:configuration|service) failed
  about: node
  example: "could not apply update: reloading crio configuration failed. Error: error running systemctl reload crio"
  cause: The service $unit does not accept its new configuration.
  cure: Correct the MachineConfig, the mirror set or the image configuration that the service's journal objects to.
  steps:
    - {to: To see the service's journal, look: journalctl -u $unit -n 50 --no-pager}

- match: reboot command failed|failed to reboot
  about: node
  example: "reboot command failed, something is seriously wrong"
  cause: It has taken the update, and systemd does not reboot it.
  cure: Reboot the node yourself. If that hangs too, as on a dead NFS mount, reset the machine.
  steps:
    - {drain_and_reboot: true}

- match: error setting node's state|failed to set annotations on node|could not set drain annotation|unable to update node
  about: node
  example: "error setting node's state to Working: unable to update node: Unauthorized"
  is_vague: true
  cause: Its daemon cannot write to the Node object.
  cure: Remove whatever refuses the write, such as a webhook on nodes. Otherwise restart the daemon.
  steps:
    - to: To restart the daemon, which then goes on and may reboot the node
      oc: delete pod -n openshift-machine-config-operator -l k8s-app=machine-config-daemon --field-selector=spec.nodeName=$node

- match: >-
    error running chcon|failed to update OS|failed to execute rpm-ostree|error running rpm-ostree|error (?:pulling|extracting)
    .{0,30}image|failed to run command nice
  about: node
  example: "failed to update OS to quay.io/a@sha256:1 after retries: timed out waiting for the condition"
  is_vague: true
  cause: rpm-ostree or the pull of its image fails, for a reason that is not known to the collection.
  cure: >-
    The usual reasons are packages that were layered by hand, which rpm-ostree uninstall removes, a registry that the
    node cannot reach, and a full disk. If it is none of these, open a support case with oc adm must-gather.
  rules: ["node_packages:$node", "node_disk_space:$node"]
  steps: [*journal, *requests, *room]

# The kubelet's conditions.

- match: DiskPressure=True
  about: node
  example: "DiskPressure=True (KubeletHasDiskPressure): kubelet has disk pressure"
  cure: Free space under /var on the node, or grow its disk. The condition clears five minutes later.
  rules: ["node_disk_space:$node"]
  steps: [*room, *prune]

- match: PLEG is not healthy|container runtime is down|container runtime status check may not have completed
  about: node
  example: "Ready=False (KubeletNotReady): PLEG is not healthy: pleg was last seen active 9m ago; threshold is 3m0s"
  cause: Its container runtime, CRI-O, is down or does not answer.
  cure: >-
    Restart CRI-O. If it does not start, its journal names the setting that it refuses, which is then in a
    ContainerRuntimeConfig or a MachineConfig. No debug pod may start there, and then you need ssh or the console.
  steps:
    - {to: To see CRI-O's journal, oc: adm node-logs $node -u crio --tail=50}
    - {to: To restart CRI-O, change: systemctl restart crio, without_undo: needs no undoing}

- match: No CNI configuration file|NetworkPluginNotReady|cni plugin not initialized
  about: node
  example: >-
    Ready=False (KubeletNotReady): container runtime network not ready: No CNI configuration file in
    /etc/kubernetes/cni/net.d/
  cause: Its pod network has not started.
  cure: >-
    The node's network pods write the CNI configuration. Approve the node's pending certificate requests, check that
    Open vSwitch came up, and delete the node's ovnkube-node or multus pod if it hangs. Its DaemonSet makes a new one.
  steps:
    - {to: To see the node's pods, oc: get pods --all-namespaces --field-selector=spec.nodeName=$node}
    - {to: To see whether Open vSwitch came up, oc: adm node-logs $node -u ovs-configuration --tail=50}

- match: NetworkUnavailable=(?:True|Unknown)
  about: node
  example: "NetworkUnavailable=True (NoRouteCreated): Node created without a route"
  cure: The network plugin or the cloud's controller sets this condition. Restart the node's network pod, which sets it anew.
  steps:
    - {to: To find that pod, oc: get pods --all-namespaces --field-selector=spec.nodeName=$node}
