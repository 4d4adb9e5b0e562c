# shellcheck shell=sh disable=SC2154
# What a node is called, where it keeps drivers and what they have mounted. Reads only.
# Given: mount_table, config_dir

for tool in base64 sha256sum timeout readlink dd; do
  command -v "$tool" >/dev/null || fail "the node has no $tool"
done
tell name "$(uname -n)"
tell name "$(timeout 5 hostname -f 2>/dev/null)"
tell bash "$(command -v bash)"
[ -r "$mount_table" ] || fail "$mount_table cannot be read"
grep '/pods/[^ ]*/volumes/' "$mount_table" | say mounts
if [ -d "$config_dir" ] && [ ! -x "$config_dir" ]; then
  tell unreadable "$config_dir"
fi
for side in node master; do
  file=$config_dir/$side/$side-config.yaml
  if [ -r "$file" ]; then
    # These files hold passwords too, so only the one setting leaves the node.
    grep -A1 '^[^#]*volume-plugin-dir' "$file" | say "${side}_config"
  elif [ -e "$file" ] || { [ -d "${file%/*}" ] && [ ! -x "${file%/*}" ]; }; then
    tell unreadable "$file"
  fi
done
