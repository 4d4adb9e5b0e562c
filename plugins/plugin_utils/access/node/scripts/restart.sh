# shellcheck shell=sh disable=SC2154
# Restarts the node service if a driver's marker asks for it, and then removes the markers.
# Given: services. Arguments: the markers

for marker; do
  [ ! -e "$marker" ] || pending=yes
done
[ -n "${pending-}" ] || exit 0

for service in $services ''; do
  [ -n "$service" ] || fail "none of these services is running: $services. Start it, or set flexvolume_node_service"
  ! systemctl is-active --quiet "$service" || break
done
timeout 300 systemctl restart "$service" || fail "$service did not restart. See: journalctl -u $service"
# A service that cannot start can look active for a moment.
sleep 2
systemctl is-active --quiet "$service" || fail "$service is not running after its restart. See: journalctl -u $service"
rm -f "$@"
