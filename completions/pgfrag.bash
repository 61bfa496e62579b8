# shellcheck shell=bash
# Written by scripts/manual from the commands' definitions.

_pgfrag() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words=
  # bash splits --format=json into three words.
  if [[ $word == = ]]; then word=; elif [[ $before == = ]]; then before=${COMP_WORDS[COMP_CWORD - 2]}; fi
  COMPREPLY=()
  if ((COMP_CWORD == 1)); then
    words='advise plan explain inspect scan cache check history map page shell --version --help'
  else
    case ${COMP_WORDS[1]} in
      advise)
        case $before in
          --rebuild-deduplicate) words='on off' ;;
          --format) words='text json yaml csv sql html' ;;
          --via) words='auto files pages pgstatindex rows estimate' ;;
          --deduplicate) words='on off' ;;
          --min-gain | --min-gain-size | --horizon | --min-unused | --rebuild-fillfactor | --sample-pages | --budget | --runs | --top | -d | --dbname | --max-rate | -j | --jobs | -i | --index | -t | --table | -s | --schema | -I | --exclude-index | -T | --exclude-table | -S | --exclude-schema | --exclude-database | --method | -h | --host | -p | --port | -U | --username | --lock-timeout | --statement-timeout | --table-budget | --pg-version | --fillfactor) return ;;
          *) [[ $word == -* ]] && words='--min-gain --min-gain-size --horizon --min-unused --rebuild-fillfactor --rebuild-deduplicate --sample --sample-pages --history --budget --runs --evict --device --no-scan --all --top --dbname --max-rate --jobs --output --format --also --help --index --table --schema --exclude-index --exclude-table --exclude-schema --exclude-database --method --system --host --port --username --no-password --password --all-databases --via --lock-timeout --statement-timeout --table-budget --pg-version --fillfactor --unique --deduplicate' ;;
        esac ;;
      plan)
        case $before in
          --rebuild-deduplicate) words='on off' ;;
          --with) words='drop_duplicate drop_covered drop_unused exclude_nulls deduplicate fillfactor vacuum_more_often more_buckets clean_pending_list pending_list_limit summarize narrow_ranges' ;;
          --format) words='text json yaml markdown html sql' ;;
          --via) words='auto files pages pgstatindex rows estimate' ;;
          --deduplicate) words='on off' ;;
          --window | --free-disk | --max-wal | --min-gain | --min-gain-size | --horizon | --min-unused | --rebuild-fillfactor | --sample-pages | -d | --dbname | --max-rate | -j | --jobs | -i | --index | -t | --table | -s | --schema | -I | --exclude-index | -T | --exclude-table | -S | --exclude-schema | --exclude-database | --method | -h | --host | -p | --port | -U | --username | --lock-timeout | --statement-timeout | --table-budget | --pg-version | --fillfactor) return ;;
          *) [[ $word == -* ]] && words='--window --free-disk --max-wal --min-gain --min-gain-size --horizon --min-unused --rebuild-fillfactor --rebuild-deduplicate --sample --sample-pages --history --with --dbname --max-rate --jobs --output --format --also --help --index --table --schema --exclude-index --exclude-table --exclude-schema --exclude-database --method --system --host --port --username --no-password --password --all-databases --via --lock-timeout --statement-timeout --table-budget --pg-version --fillfactor --unique --deduplicate' ;;
        esac ;;
      explain)
        case $before in
          --format) words='text json yaml csv' ;;
          --via) words='auto files pages pgstatindex rows estimate' ;;
          --deduplicate) words='on off' ;;
          -d | --dbname | --max-rate | -j | --jobs | -i | --index | -t | --table | -s | --schema | -I | --exclude-index | -T | --exclude-table | -S | --exclude-schema | --exclude-database | --method | -h | --host | -p | --port | -U | --username | --lock-timeout | --statement-timeout | --table-budget | --pg-version | --fillfactor) return ;;
          *) [[ $word == -* ]] && words='--input --dbname --max-rate --jobs --output --format --also --help --index --table --schema --exclude-index --exclude-table --exclude-schema --exclude-database --method --system --host --port --username --no-password --password --all-databases --via --lock-timeout --statement-timeout --table-budget --pg-version --fillfactor --unique --deduplicate' ;;
        esac ;;
      inspect)
        case $before in
          --format) words='text json yaml csv' ;;
          --via) words='auto files pages pgstatindex rows estimate' ;;
          --deduplicate) words='on off' ;;
          --sample-pages | -d | --dbname | --max-rate | -j | --jobs | -i | --index | -t | --table | -s | --schema | -I | --exclude-index | -T | --exclude-table | -S | --exclude-schema | --exclude-database | --method | -h | --host | -p | --port | -U | --username | --lock-timeout | --statement-timeout | --table-budget | --pg-version | --fillfactor) return ;;
          *) [[ $word == -* ]] && words='--verify --sample --sample-pages --dbname --max-rate --jobs --output --format --also --help --index --table --schema --exclude-index --exclude-table --exclude-schema --exclude-database --method --system --host --port --username --no-password --password --all-databases --via --lock-timeout --statement-timeout --table-budget --pg-version --fillfactor --unique --deduplicate' ;;
        esac ;;
      scan)
        case $before in
          --io) words='readahead no-readahead direct prefetch' ;;
          --direction) words='forward backward' ;;
          --layout) words='current ordered rebuilt' ;;
          --rebuild-deduplicate) words='on off' ;;
          --format) words='text json yaml csv html' ;;
          --via) words='auto files pages pgstatindex rows estimate' ;;
          --deduplicate) words='on off' ;;
          --from | --to | --range | --length | --seed | --prefetch-distance | --rebuild-fillfactor | --budget | --runs | -d | --dbname | --max-rate | -j | --jobs | -i | --index | -t | --table | -s | --schema | -I | --exclude-index | -T | --exclude-table | -S | --exclude-schema | --exclude-database | --method | -h | --host | -p | --port | -U | --username | --lock-timeout | --statement-timeout | --table-budget | --pg-version | --fillfactor) return ;;
          *) [[ $word == -* ]] && words='--io --direction --layout --from --to --range --length --seed --heap --prefetch-distance --rebuild-fillfactor --rebuild-deduplicate --budget --runs --evict --device --save-profile --dbname --max-rate --jobs --output --format --also --help --index --table --schema --exclude-index --exclude-table --exclude-schema --exclude-database --method --system --host --port --username --no-password --password --all-databases --via --lock-timeout --statement-timeout --table-budget --pg-version --fillfactor --unique --deduplicate' ;;
        esac ;;
      cache)
        case $before in
          --distribution) words='uniform zipf recent' ;;
          --rebuild-deduplicate) words='on off' ;;
          --format) words='text json yaml csv' ;;
          --via) words='auto files pages pgstatindex rows estimate' ;;
          --deduplicate) words='on off' ;;
          --buffers | --key-type | --lookups | --seed | --length | --scan-share | --warmup | --connections | --rebuild-fillfactor | -d | --dbname | --max-rate | -j | --jobs | -i | --index | -t | --table | -s | --schema | -I | --exclude-index | -T | --exclude-table | -S | --exclude-schema | --exclude-database | --method | -h | --host | -p | --port | -U | --username | --lock-timeout | --statement-timeout | --table-budget | --pg-version | --fillfactor) return ;;
          *) [[ $word == -* ]] && words='--buffers --keys --key-type --lookups --distribution --seed --length --scan-share --warmup --connections --rebuild-fillfactor --rebuild-deduplicate --dbname --max-rate --jobs --output --format --also --help --index --table --schema --exclude-index --exclude-table --exclude-schema --exclude-database --method --system --host --port --username --no-password --password --all-databases --via --lock-timeout --statement-timeout --table-budget --pg-version --fillfactor --unique --deduplicate' ;;
        esac ;;
      check)
        case $before in
          --rebuild-deduplicate) words='on off' ;;
          --format) words='text json yaml csv junit nagios prometheus markdown github' ;;
          --via) words='auto files pages pgstatindex rows estimate' ;;
          --deduplicate) words='on off' ;;
          --warning | --critical | --min-size | --min-gain | --min-gain-size | --horizon | --min-unused | --rebuild-fillfactor | --sample-pages | -d | --dbname | --max-rate | -j | --jobs | -i | --index | -t | --table | -s | --schema | -I | --exclude-index | -T | --exclude-table | -S | --exclude-schema | --exclude-database | --method | -h | --host | -p | --port | -U | --username | --lock-timeout | --statement-timeout | --table-budget | --pg-version | --fillfactor) return ;;
          *) [[ $word == -* ]] && words='--policy --warning --critical --min-size --baseline --save-baseline --only-new --min-gain --min-gain-size --horizon --min-unused --rebuild-fillfactor --rebuild-deduplicate --sample --sample-pages --history --init --dbname --max-rate --jobs --output --format --also --help --index --table --schema --exclude-index --exclude-table --exclude-schema --exclude-database --method --system --host --port --username --no-password --password --all-databases --via --lock-timeout --statement-timeout --table-budget --pg-version --fillfactor --unique --deduplicate' ;;
        esac ;;
      history)
        case $before in
          --format) words='text json yaml csv html' ;;
          *) [[ $word == -* ]] && words='--output --format --also --help' ;;
        esac ;;
      map)
        case $before in
          --by) words='order fill kind age' ;;
          --format) words='text json yaml csv' ;;
          --via) words='auto files pages pgstatindex rows estimate' ;;
          --deduplicate) words='on off' ;;
          --blocks | --rows | -d | --dbname | --max-rate | -j | --jobs | -i | --index | -t | --table | -s | --schema | -I | --exclude-index | -T | --exclude-table | -S | --exclude-schema | --exclude-database | --method | -h | --host | -p | --port | -U | --username | --lock-timeout | --statement-timeout | --table-budget | --pg-version | --fillfactor) return ;;
          *) [[ $word == -* ]] && words='--by --blocks --rows --ascii --dbname --max-rate --jobs --output --format --also --help --index --table --schema --exclude-index --exclude-table --exclude-schema --exclude-database --method --system --host --port --username --no-password --password --all-databases --via --lock-timeout --statement-timeout --table-budget --pg-version --fillfactor --unique --deduplicate' ;;
        esac ;;
      page)
        case $before in
          --format) words='text json yaml csv' ;;
          --via) words='auto files pages pgstatindex rows estimate' ;;
          --deduplicate) words='on off' ;;
          -d | --dbname | --max-rate | -j | --jobs | -i | --index | -t | --table | -s | --schema | -I | --exclude-index | -T | --exclude-table | -S | --exclude-schema | --exclude-database | --method | -h | --host | -p | --port | -U | --username | --lock-timeout | --statement-timeout | --table-budget | --pg-version | --fillfactor) return ;;
          *) [[ $word == -* ]] && words='--items --hex --dbname --max-rate --jobs --output --format --also --help --index --table --schema --exclude-index --exclude-table --exclude-schema --exclude-database --method --system --host --port --username --no-password --password --all-databases --via --lock-timeout --statement-timeout --table-budget --pg-version --fillfactor --unique --deduplicate' ;;
        esac ;;
      shell)
        case $before in
          --via) words='auto files pages pgstatindex rows estimate' ;;
          --deduplicate) words='on off' ;;
          -d | --dbname | --max-rate | -i | --index | -t | --table | -s | --schema | -I | --exclude-index | -T | --exclude-table | -S | --exclude-schema | --exclude-database | --method | -h | --host | -p | --port | -U | --username | --lock-timeout | --statement-timeout | --table-budget | --pg-version | --fillfactor) return ;;
          *) [[ $word == -* ]] && words='--dbname --max-rate --help --index --table --schema --exclude-index --exclude-table --exclude-schema --exclude-database --method --system --host --port --username --no-password --password --all-databases --via --lock-timeout --statement-timeout --table-budget --pg-version --fillfactor --unique --deduplicate' ;;
        esac ;;
    esac
  fi
  if [[ $words ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
  else
    compopt -o default 2>/dev/null
  fi
}

complete -F _pgfrag pgfrag
