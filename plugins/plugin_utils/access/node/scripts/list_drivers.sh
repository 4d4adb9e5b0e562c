# shellcheck shell=sh
# Describes each directory that the kubelet would take for a driver. Reads only, and runs no driver.
# Arguments: the plugin directories

describe() {
  tell directory "$1"
  entry=${1##*/}
  name=${entry##*~}
  executable=$1/$name
  [ -r "$1" ] && [ -x "$1" ] || fail "$1 cannot be read. Does this host need become?"
  [ ! -f "$executable" ] || [ -r "$executable" ] || fail "$executable cannot be read. Does this host need become?"
  tell identity "$(identity "$executable")"
  tell backup "$(identity "$1/.$name.orig")"
  [ ! -e "$1/.$name.undo" ] || head -c 4096 "$1/.$name.undo" | say record
  [ ! -e "$1/.$name.restart" ] || tell restart yes
  [ -f "$executable" ] || return 0
  [ ! -x "$executable" ] || tell runnable yes
  if [ "$(head -c 2 "$executable")" = '#!' ]; then size=262144; else size=4; fi
  head -c "$size" "$executable" | say content
  tell path "$(readlink -f "$1")/$name"
  # Every step on the way to the file, for a driver that is wrapped too. Each is shared with this driver.
  for link in "$executable" "$1/.$name.orig"; do
    hops=0
    while [ -L "$link" ] && [ $((hops += 1)) -le 40 ]; do
      target=$(readlink "$link")
      [ "$link" != "$executable" ] || tell link_target "$target"
      case $target in /*) ;; *) target=${link%/*}/$target ;; esac
      link=$(readlink -f "${target%/*}/")/${target##*/}
      tell depends_on "$link"
    done
  done
}

for plugins; do
  if [ ! -d "$plugins" ]; then
    # Behind a directory that cannot be searched, present and absent look the same.
    parent=$plugins
    until [ -d "$parent/" ]; do parent=${parent%/*}; done
    [ -x "$parent/" ] || fail "$parent cannot be read. Does this host need become?"
    tell absent "$plugins"
    continue
  fi
  [ -r "$plugins" ] && [ -x "$plugins" ] || fail "$plugins cannot be read. Does this host need become?"
  for directory in "$plugins"/* "$plugins"/.[!.]* "$plugins"/..?*; do
    # The kubelet passes over plain files and symlinked directories.
    if [ -d "$directory" ] && [ ! -L "$directory" ]; then
      describe "$directory"
    fi
  done
done
