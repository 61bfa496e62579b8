# shellcheck shell=sh disable=SC2154
# Finds a PostgreSQL server and runs throwaway clusters with it. Needs base.sh and install.sh.

# Under root the servers run as nobody, who cannot look into root's home.
postgres_cache() { if is_root; then echo /var/cache/pgfrag; else printf '%s\n' "$cache"; fi; }

# postgres_major BIN: fails unless BIN holds a server.
postgres_major() {
  [ -x "$1/initdb" ] && "$1/postgres" --version | sed 's/^[^0-9]*\([0-9]*\).*/\1/'
}

# postgres_of_major N: prints the bin directory of that major version, installing it if need be.
postgres_of_major() (
  on_path=$(command -v initdb) || :
  for bin in "${PGFRAG_PG_BIN:-}" "/usr/lib/postgresql/$1/bin" "${on_path%/*}"; do
    if [ "$(postgres_major "$bin")" = "$1" ]; then
      printf '%s\n' "$bin"
      exit
    fi
  done
  prefix=$(postgres_cache)/postgresql-$1
  from_conda_forge "$prefix" "postgresql=$1" ||
    die "no PostgreSQL $1 found: set PGFRAG_PG_BIN to its bin directory, or install micromamba"
  printf '%s\n' "$prefix/bin"
)

# postgres_for_tests: prints the bin directory of a server with contrib, installing one if need be. Some tests need 15,
# so an older server is taken only if PGFRAG_PG_BIN names it.
postgres_for_tests() (
  if [ -n "${PGFRAG_PG_BIN:-}" ]; then
    postgres_is_complete "$PGFRAG_PG_BIN" 12 ||
      die "PGFRAG_PG_BIN ($PGFRAG_PG_BIN) holds no PostgreSQL 12 or later with contrib that the user $(as_owner id -un) can run"
    printf '%s\n' "$PGFRAG_PG_BIN"
    exit
  fi
  prefix=$(postgres_cache)/postgresql-18
  postgres_installed && exit
  # conda-forge first: Debian's package also sets up a cluster and a service that nobody asked for.
  if from_conda_forge "$prefix" postgresql=18; then
    printf '%s\n' "$prefix/bin"
  elif ! { from_debian postgresql && postgres_installed; }; then
    die "no PostgreSQL 15 or later with contrib found: install one and set PGFRAG_PG_BIN to its bin directory"
  fi
)

postgres_installed() {
  on_path=$(command -v initdb) || :
  for bin in $(printf '%s\n' /usr/lib/postgresql/*/bin /usr/pgsql-*/bin | sort -rV) "${on_path%/*}"; do
    postgres_is_complete "$bin" 15 && printf '%s\n' "$bin" && return
  done
  return 1
}

# postgres_is_complete BIN OLDEST_MAJOR
postgres_is_complete() {
  [ "$(postgres_major "$1")" -ge "$2" ] 2>/dev/null && as_owner test -x "$1/initdb" &&
    [ -f "$("$1/pg_config" --sharedir)/extension/pgstattuple.control" ]
}

as_owner() { if is_root; then (cd / && runuser -u nobody -- "$@"); else "$@"; fi; }

# cluster_create BIN [INITDB OPTION...]: sets $cluster to a directory that holds data/ and goes away on exit.
cluster_create() {
  cluster_bin=$1
  shift
  cluster=$(mktemp -d /tmp/pgfrag-cluster.XXXXXX)
  trap cluster_remove EXIT
  trap 'exit 3' HUP INT TERM
  cluster_initdb "$@"
}

# cluster_initdb [INITDB OPTION...]: makes data/ in $cluster, with the programs in $cluster_bin.
cluster_initdb() {
  if is_root; then chown nobody "$cluster"; fi
  as_owner "$cluster_bin/initdb" -D "$cluster/data" -U postgres -A trust -E UTF8 --locale=C \
    --data-checksums -N "$@" >/dev/null
}

# cluster_start [SERVER OPTION...]
# shellcheck disable=SC2120
cluster_start() {
  as_owner "$cluster_bin/pg_ctl" -D "$cluster/data" -l "$cluster/log" -s -w start \
    -o "-k $cluster -p 5432 -c listen_addresses= -c autovacuum=off -c fsync=off $*"
}

cluster_stop() { as_owner "$cluster_bin/pg_ctl" -D "$cluster/data" -s -w stop -m "${1:-fast}"; }

cluster_remove() {
  if [ -e "$cluster/data/postmaster.pid" ]; then cluster_stop immediate; fi
  rm -rf "$cluster"
}

# cluster_sql DATABASE [PSQL OPTION...]: without the caller's PG* variables, which could name another server.
cluster_sql() {
  env -i "$cluster_bin/psql" -XqAt -v ON_ERROR_STOP=1 -h "$cluster" -p 5432 -U postgres -d "$@"
}

# cluster_conninfo ROLE [DATABASE]: the argument of pgfrag's -d. PGHOSTADDR could otherwise lead to another server.
cluster_conninfo() { printf "hostaddr='' host='%s' port=5432 user=%s dbname=%s" "$cluster" "$1" "${2:-postgres}"; }

# cluster_copy DESTINATION: copies the files listed on standard input, relative to the data directory, with
# their later segments. Those that do not exist, such as a visibility map never made, are passed over.
cluster_copy() {
  while read -r listed; do
    for file in "$cluster/data/$listed" "$cluster/data/$listed".[0-9]*; do
      [ -f "$file" ] || continue
      copy=$1/${file#"$cluster/data/"}
      mkdir -p "${copy%/*}"
      cat "$file" >"$copy"
    done
  done
}
