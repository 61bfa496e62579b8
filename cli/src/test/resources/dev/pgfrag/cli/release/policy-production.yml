# yaml-language-server: $schema=policy.schema.json
# For a nightly check. A warning is a ticket; critical is space that matters to the disk. The lasting gain leaves out
# what random inserts or a queue would soon take back.
min_size: 100MB
warning:
  lasting: 30%
  lasting_size: 500MB
critical:
  lasting: 60%
  lasting_size: 20GB
indexes:
  # Reports read long ranges of these from disk, so their order counts. This needs the pages: files or pageinspect.
  - match: public.events_*
    database: shop
    warning: {scatter: 80%}
  - match: public.jobs_pkey
    ignore: {reason: refills every night, until: 2030-01-31}
