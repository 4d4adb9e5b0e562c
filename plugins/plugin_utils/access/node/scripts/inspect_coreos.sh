# shellcheck shell=sh disable=SC2154
# What can stop the update of an OpenShift 4 node. Reads only, and prints no file that a MachineConfig manages.
# It starts in the node's root directory. A fact that cannot be had is left out.
# Given: seconds, and as arguments the paths of the managed files
export LC_ALL=C

# rpm-ostree wakes a service that can hang, and the other facts are still worth having then.
output_of() {
  key=$1
  shift
  if output=$(timeout -k 1 "$((seconds / 3 + 1))" "$@" 2>/dev/null); then
    tell "$key" "$output"
  else
    tell "no_$key" "$* ended with status $?"
    return 1
  fi
}

content_of() {
  [ ! -r "$2" ] || head -c 65536 "$2" | say "$1"
}

[ -d sysroot ] || fail "the node's files are not there"

output_of deployments rpm-ostree status --json && output_of kernel_arguments rpm-ostree kargs
output_of boot_space df -B1 --output=size,used,avail boot
output_of sysroot_space df -B1 --output=size,used,avail sysroot
stat -c '%s %n' boot/ostree/*/* 2>/dev/null | say kernels
grep -m1 '^flags' proc/cpuinfo | say cpu
content_of boot_image sysroot/.coreos-aleph-version.json
content_of boot_loader boot/bootupd-state.json

variable=sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c
if [ -r $variable ]; then
  # The value follows four bytes of attributes.
  od -An -tu1 $variable | awk '{ print $5 }' | say secure_boot
elif [ -n "$(ls sys/firmware/efi/efivars 2>/dev/null)" ] || { [ -d sys/firmware ] && [ ! -d sys/firmware/efi ]; }; then
  tell secure_boot 0
fi

# These are the mounts as systemd sees them. Inside a container, getenforce can say Disabled on any node.
if [ -r proc/1/mounts ]; then
  grep -c '^selinuxfs ' proc/1/mounts | say selinux_mounts
  devices=$(awk '$3 == "ext4" && $2 !~ "^/(run|var/lib/kubelet|var/lib/containers/storage)/" && !seen[$1]++ {
    print $1, $2 }' proc/1/mounts)
  echo "$devices" | while read -r device place; do
    [ -z "$device" ] || echo "$device $place $(timeout -k 1 5 tune2fs -l "$device" 2>/dev/null | grep '^Filesystem features:')"
  done | say ext4
fi
grep '^ *SELINUX=' etc/selinux/config 2>/dev/null | say selinux_config
tr ' ' '\n' <proc/cmdline | grep '^selinux=' | say selinux_argument

grep -o '"name": *"rendered-[^"]*"' etc/machine-config-daemon/currentconfig 2>/dev/null | head -1 | say config
[ ! -e run/machine-config-daemon-force ] || tell forced yes
for path; do
  printf '%s %s %s\n' "$(identity ".$path")" "$(stat -c %a ".$path" 2>/dev/null)" "$path"
done | say files

tell end yes
