# shellcheck shell=sh disable=SC2154
# Loads every library of the checkout in $root.
. "$root/scripts/lib/base.sh"
. "$root/scripts/lib/install.sh"
. "$root/scripts/lib/build.sh"
. "$root/scripts/lib/postgres.sh"
. "$root/scripts/lib/tools.sh"

# What the scripts measure: this checkout, or the launcher that PGFRAG names.
launcher=${PGFRAG:-$root/bin/pgfrag}
pgfrag() { "$launcher" "$@"; }
