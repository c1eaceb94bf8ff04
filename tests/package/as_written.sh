#!/usr/bin/env bash
# Runs the commands of docs/install.md as they are written, each way of installing in a home of its own.
#
#   tests/package/as_written.sh FOLDER
# shellcheck disable=SC2016
set -euo pipefail
cd "$(dirname "$0")/../.."
unset XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME

# The Debian package would change this machine, so apt only works out what it would do.
sudo() { [[ $("$1" --simulate "${@:2}" 2>&1) == *"Inst planguard"* ]] && dpkg-deb --extract "${*: -1}" "$HOME/root"; }
export -f sudo

ways=0
while IFS='|' read -r _ way commands _; do
  ways=$((ways + 1))
  export HOME=$1/$ways npm_config_prefix=$1/$ways/.local npm_config_offline=true npm_config_update_notifier=false
  mkdir -p "$HOME/project/.git"
  while read -r command; do
    # `./dev test package` has just run the first.
    [[ $command == './dev package' && -d dist ]] || bash -ec "$command" >/dev/null </dev/null
  done < <(grep -o '`[^`]*`' <<<"$commands" | tr -d '`' | grep ' ')
  # Without the user's PATH, where `doctor` might find a host of theirs.
  mkdir "$HOME/bin" && ln -s "$(command -v node)" "$(command -v git)" "$HOME/bin"
  project=$(sed -n '/^```sh/,/^```$/{/^```$/q; /```/!p}' docs/install.md)
  (cd "$HOME/project" && PATH=$HOME/.local/bin:$HOME/root/usr/bin:$HOME/bin "$BASH" -ec "$project" >"$HOME/log") ||
    { echo "FAILED:$way" && cat "$HOME/log" && exit 1; } >&2
done < <(sed -n '/^| From /,/^$/p' docs/install.md | grep '`')
((ways > 0))
