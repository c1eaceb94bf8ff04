#!/bin/sh
# Process 1 of a run, where it stays to reap orphans: enter.sh COMMAND...
set -eu
ip link set lo up

# Hosts leave folders in /tmp that another user cannot use, so each run has its own. It keeps what the run was given.
own=$HOST_SCRATCH/tmp
mkdir -m 1777 "$own"
for path in "$PLANGUARD" "$PWD" "$0" "$(readlink "$HOST_SCRATCH/bin/node")" "$(realpath "${0%/*}/../../node_modules")" "$@"; do
  name=${path#/tmp/}
  name=${name%%/*}
  if [ "${path#/tmp/}" != "$path" ] && [ -e "/tmp/$name" ] && [ ! -e "$own/$name" ]; then
    if [ -d "/tmp/$name" ]; then mkdir "$own/$name"; else touch "$own/$name"; fi
    mount --rbind "/tmp/$name" "$own/$name"
  fi
done
mount --rbind "$own" /tmp

status=0
"$@" || status=$?
exit "$status"
