# yaml-language-server: $schema=policy.schema.json
# For a pipeline's test database, after its migrations and its load test. The indexes are small, so shares count for
# more than sizes.
min_size: 1MB
warning: {lasting: 30%, lasting_size: 1MB}
critical: {lasting: 80%, lasting_size: 1MB}
indexes:
  - match: public.jobs_pkey
    ignore: {reason: the test run drains the queue}
