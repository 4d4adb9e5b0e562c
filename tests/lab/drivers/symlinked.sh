#!/bin/sh
# Shared by several drivers through symlinks: it needs both the name it was called by and where it really is.
home=$(dirname "$(readlink -f "$0")")
case $1 in
  init) printf '{"status":"Success","message":"%s {\\"capabilities\\":{}}","Capabilities":{"ATTACH":false}}\n' "${0##*/}" ;;
  describe)
    printf '[%s]' "${0##*/}" "$(cat "$home/helper")" "$@" "$(cat)"
    exit 7
    ;;
  *) echo '{"status": "Not supported"}' ;;
esac
