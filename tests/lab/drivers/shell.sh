#!/bin/bash
# Finds its helper beside itself, and answers init as it answers mount.
# Not this: {"status": "Success", "capabilities": {"selinuxRelabel": true}}
succeed() { printf '%s' '{"status": "Success", "capabilities": {"attach": false, "fsGroup": false}}'; }
echo "$1" >>"$(dirname "$0")/../../calls.log"
case $1 in
  init | mount) succeed ;;
  describe)
    printf '[%s]' "$(basename "$0")" "$(cat "$(dirname "$0")/helper")" "$@" "$(cat)"
    echo complaint >&2
    exit 7
    ;;
  *) echo '{"status": "Not supported"}' ;;
esac
