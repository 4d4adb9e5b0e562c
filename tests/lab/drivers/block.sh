#!/bin/sh
case $1 in
  init) echo '{"status": "Success", "capabilities": {"attach": false}}' ;;
  *) echo '{"status": "Not supported"}' ;;
esac
