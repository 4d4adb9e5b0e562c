# shellcheck shell=sh disable=SC2015,SC2154
# The steps of wrapping and unwrapping one driver. The executable is only ever replaced by a rename.
# Given: directory, name, original and wrapper (identities), restart, limit, and the texts that stage() writes

executable=$directory/$name
backup=$directory/.$name.orig
record=$directory/.$name.undo
staged=$directory/.$name.new
links=$directory/.$name.link

# One step at a time in a directory, should two runs meet.
exec 9<"$directory"
if command -v flock >/dev/null; then
  flock -w $((limit * 3)) 9 || fail "another run is changing $directory"
fi

expect() {
  [ "$(identity "$1")" = "$2" ] || fail "$1 has changed since it was read"
}

# Not sync: on RHEL 7 it flushes every file system, and hangs on a dead NFS mount.
write() {
  rm -f "$1" && printf '%s' "$2" | dd of="$1" conv=fsync status=none || fail "$1 could not be written"
}

# Removes this collection's files, for a driver that is not wrapped. A backup that differs from it is kept, renamed.
discard() {
  kept=$(identity "$backup")
  if [ -n "$kept" ] && [ "$kept" != "$(identity "$executable")" ]; then
    kept=$directory/.$name.replaced-$(printf '%s' "${kept#*:}" | cut -c1-12)
    mv -fT "$backup" "$kept" || fail "$backup could not be set aside"
  fi
  # The record goes last: it is what tells the next run that there is something to clear up.
  rm -f "$backup" "$staged" "$links/$name" && { [ ! -d "$links" ] || rmdir "$links"; } && rm -f "$record" ||
    fail "the files beside $executable could not be removed"
}

# The marker outlives an interrupted run, so the restart is never forgotten.
switch_to() {
  [ -z "$restart" ] || : >"$directory/.$name.restart" || fail "$directory cannot be written"
  mv -fT "$1" "$executable" || fail "$executable could not be replaced"
}

stage() {
  expect "$executable" "$original"
  if [ -e "$record" ]; then
    discard
  fi
  [ -z "$(identity "$backup")" ] || fail "$backup is in the way"
  run_init before "$limit" "$executable"
  write "$staged" "$record_text"
  mv -fT "$staged" "$record" || fail "$record could not be written"
  # A hard link keeps the mode, owner, label and times, and needs no space.
  ln -P "$executable" "$backup" 2>/dev/null || cp -a "$executable" "$backup" || fail "$backup could not be made"
  expect "$backup" "$original"
  if [ -n "$link_target" ]; then
    mkdir -p "$links" && ln -sfn "$link_target" "$links/$name" || fail "$links could not be made"
  fi
  write "$staged" "$wrapper_text"
  expect "$staged" "$wrapper"
  chown --reference="$executable" "$staged" && chmod --reference="$executable" "$staged" && chmod u+r,ug-s "$staged" ||
    fail "the wrapper could not be given the owner and mode of $executable"
  if [ -e /sys/fs/selinux/enforce ]; then
    chcon --reference="$executable" "$staged" || fail "the wrapper could not be given the label of $executable"
  fi
  # shellcheck disable=SC2016
  run_init after "$limit" "$wrapper_shell" -c 'staged=$1; shift; . "$staged"' "$executable" "$staged"
}

activate() {
  expect "$executable" "$original"
  expect "$backup" "$original"
  expect "$staged" "$wrapper"
  switch_to "$staged"
  run_init after "$limit" "$executable"
}

# Back to the original from any point of an installation. A file that someone else has put there since stays.
put_back() {
  if [ "$(identity "$executable")" = "$wrapper" ]; then
    expect "$backup" "$original"
    switch_to "$backup"
    expect "$executable" "$original"
  fi
  if [ -e "$record" ]; then
    discard
  else
    rm -f "$staged"
  fi
}

# After a failed installation, whose wrapper the node service never loaded.
abandon() {
  # A record of another installation belongs to another run.
  if [ -e "$record" ] && ! grep -qF "$original" "$record"; then
    return 0
  fi
  restart=''
  put_back
  rm -f "$directory/.$name.restart"
}
