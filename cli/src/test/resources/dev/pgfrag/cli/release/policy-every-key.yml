---
min_size: 1 mb
warning:
  reclaimable: 30 %
  reclaimable_size: 1MiB
critical: {lasting: 80, lasting_size: 1048576}
indexes:
  - match: public.jobs_*
    database: elsewhere
    ignore: {reason: another database}
  - match: '"public".jobs_pkey'
    database: shop
    ignore: {reason: refills every night, until: 2999-01-31}
  - match: public.parcels_carrier
    min_size: 1.5GB
    warning: {scatter: 1%}
  - match: public.events_*
    warning: {scatter: 50%}
    critical: off
  - match: "*.orders_token_key"
    critical: {density_below: 80%, fragmentation: 30%}
  - match: public.orders_pkey
    warning: {growth: 0%, growth_size: 0}
