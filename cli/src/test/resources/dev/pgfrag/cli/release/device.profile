# For pgfrag's --device.
pgfrag_device_profile: 1
latency_us: 28.0
sequential_latency_us: 30.2
iops: 65544
throughput_mb_s: 2305.1
cached_read_us: 1.43
readahead_kb: 512
