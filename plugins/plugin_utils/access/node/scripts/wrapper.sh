#!/bin/sh
# Installed by ocp_upgrade.remediation (flexvolume_relabel, wrapper format 1). Do not edit.
# It runs the original driver, and adds "selinuxRelabel":false to a successful init reply.
# To take it out: ansible-playbook ocp_upgrade.remediation.restore -e remediation_only=flexvolume_relabel
# shellcheck disable=SC2034,SC2016

# Beside this file if possible, since a container may see the directory at another path.
_relabel_prefix=${0%/*}/@PREFIX@
[ -e "$_relabel_prefix.orig" ] || _relabel_prefix=@ABSOLUTE_PREFIX@

_relabel_run() {
  @LAUNCH@
}

# The other calls carry secrets. They are handed over whole, and never looked at.
[ "${1-}" = init ] || _relabel_run "$@"

reply=$( (_relabel_run "$@") 2>&1; echo "/$?")
code=${reply##*/}
reply=${reply%/*}

# Walk the JSON to the brace that closes the last top-level "capabilities". Strings can hold look-alikes.
rest=$reply seen='' depth=0 word='' is_key='' status='' head='' tail=''
while [ "$code" = 0 ] && [ -n "$rest" ]; do
  plain=${rest%%[]\"\{\}[]*}
  rest=${rest#"$plain"}
  mark=${rest%"${rest#?}"}
  seen=$seen$plain
  case $mark in
    \{ | \[) depth=$((depth + 1)) ;;
    \]) depth=$((depth - 1)) ;;
    \})
      depth=$((depth - 1))
      case $depth:$word in
        1:[Cc][Aa][Pp][Aa][Bb][Ii][Ll][Ii][Tt][Ii][Ee][Ss]) head=$seen tail=$rest added='"selinuxRelabel":false' ;;
        0:*) [ -n "$head" ] || head=$seen tail=$rest added='"capabilities":{"selinuxRelabel":false}' ;;
      esac
      ;;
    \")
      rest=${rest#?} text=''
      while plain=${rest%%[\"\\]*} && rest=${rest#"$plain"} && text=$text$plain; do
        case $rest in
          \\?*) text=$text${rest%"${rest#??}"} rest=${rest#??} ;;
          *) break ;;
        esac
      done
      seen=$seen\"$text
      if [ "$depth" = 1 ]; then
        case $word:$is_key in [Ss][Tt][Aa][Tt][Uu][Ss]:yes) status=$text ;; esac
        word=$text
        after=${rest#?}
        case ${after#"${after%%[![:space:]]*}"} in :*) is_key=yes ;; *) is_key='' ;; esac
      fi
      ;;
  esac
  seen=$seen$mark
  rest=${rest#?}
done

if [ "$status" = Success ] && [ -n "$head" ]; then
  case ${head%"${head##*[![:space:]]}"} in *\{) ;; *) added=,$added ;; esac
  reply=$head$added$tail
fi
printf '%s' "$reply"
exit "$code"
