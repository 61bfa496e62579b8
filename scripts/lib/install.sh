# shellcheck shell=sh
# Installs missing programs. Needs base.sh.

# from_conda_forge DIRECTORY PACKAGE...: makes an environment there, unless an earlier call finished it.
from_conda_forge() {
  [ -e "$1/.complete" ] && return
  for conda in micromamba mamba conda; do
    has "$conda" || continue
    # Under sudo the working directory is often unreadable, which micromamba does not survive.
    (cd / && umask 022 && mkdir -p "${1%/*}" && locked "$1.lock" conda_create "$@") && return
    say "$conda could not install into $1"
    break
  done
  return 1
}

conda_create() {
  prefix=$1
  shift
  [ -e "$prefix/.complete" ] && return
  say "installing $* from conda-forge into $prefix"
  rm -rf "$prefix"
  "$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" </dev/null >&2 &&
    : >"$prefix/.complete"
}

# from_debian PACKAGE...: installs them, as root only, and starts none of their services.
from_debian() (
  is_root && has apt-get || exit
  say "installing $* from Debian"
  # Package scripts ask this program whether a service may start; 101 is no.
  policy=/usr/sbin/policy-rc.d
  if [ ! -e "$policy" ]; then
    trap 'rm -f "$policy"' EXIT
    trap 'exit 3' HUP INT TERM
    printf '#!/bin/sh\nexit 101\n' >"$policy"
    chmod 755 "$policy"
  fi
  export DEBIAN_FRONTEND=noninteractive
  # One unreachable repository fails the update, although the others may have all that is needed.
  apt-get update -qq </dev/null >&2 || :
  apt-get install -qq --no-install-recommends "$@" </dev/null >/dev/null
)

# debian_program PACKAGE PROGRAM DIRECTORY: takes one self-contained program out of a package without installing it.
debian_program() (
  has apt-get || exit
  say "taking $2 from Debian's package $1"
  if is_root; then apt-get update -qq </dev/null >&2 || :; fi
  download=$(mktemp -d) || exit
  trap 'rm -rf "$download"' EXIT
  cd "$download" && apt-get download -qq -o APT::Sandbox::User="$(id -un)" "$1" >&2 &&
    dpkg-deb --extract ./*.deb . && mkdir -p "$3" && mv "usr/bin/$2" "$3/"
)
