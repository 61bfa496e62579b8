# shellcheck shell=sh
# Finds programs, and installs the missing ones. Sourced by the launcher and the scripts.

say() { printf 'pgfrag: %s\n' "$*" >&2; }

die() {
  say "$@"
  exit 3
}

has() { command -v "$1" >/dev/null 2>&1; }

is_root() { [ "$(id -u)" = 0 ]; }

user_cache() { printf '%s\n' "${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/pgfrag"; }

# from_conda_forge DIRECTORY PACKAGE...: makes an environment, unless an earlier call finished it.
from_conda_forge() (
  directory=$1
  shift
  [ -e "$directory/.complete" ] && exit
  for conda in micromamba mamba conda; do
    has "$conda" || continue
    say "installing $* from conda-forge into $directory"
    umask 022
    rm -rf "$directory"
    "$conda" create --yes --quiet --prefix "$directory" --override-channels --channel conda-forge "$@" </dev/null >&2 &&
      : >"$directory/.complete"
    exit
  done
  exit 1
)
