# shellcheck shell=sh
# Put before each script that runs on a node. Output is one `key base64` line per fact, so any byte is safe in it.

say() {
  printf '%s ' "$1"
  base64 -w 0
  echo
}

tell() {
  printf '%s' "$2" | say "$1"
}

fail() {
  echo "$1" >&2
  exit 1
}

# A symlink is known by where it points: its target is shared, and its vendor may update that at any time.
identity() {
  if [ -L "$1" ]; then
    printf 'link:%s' "$(readlink "$1" | sha256sum | cut -c1-64)"
  elif [ -f "$1" ]; then
    printf 'file:%s' "$(sha256sum <"$1" | cut -c1-64)"
  elif [ -e "$1" ]; then
    printf other
  fi
}

# run_init KEY SECONDS COMMAND...: both streams together, as the kubelet takes them, then the exit status.
# The pipe is inside the timeout, so a child that the driver leaves behind cannot hold this script up.
# Nor can it keep install.sh's lock, which is descriptor 9.
run_init() {
  key=$1 limit=$2
  shift 2
  # shellcheck disable=SC2016
  timeout -k 1 "$limit" sh -c '{ "$@" init 2>&1; printf "\nexit status %s" $?; } | head -c 65536' sh "$@" \
    2>/dev/null 9<&- | say "$key"
}
