# shellcheck shell=sh disable=SC2034
# What the launcher and every script share.

# Where pgfrag keeps what it can make again.
cache=${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/pgfrag

say() { printf 'pgfrag: %s\n' "$*" >&2; }

# Exit code 3 is "could not do it"; a monitor would read 1 or 2 as a finding.
die() {
  say "$@"
  exit 3
}

has() { command -v "$1" >/dev/null 2>&1; }

is_root() { [ "$(id -u)" = 0 ]; }

# locked FILE COMMAND...: runs the command while no other holds FILE. The lock ends with the process.
locked() (
  command exec 9>>"$1" || exit
  shift
  if has flock; then flock 9; fi
  "$@"
)
