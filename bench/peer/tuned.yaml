# The exporter settings of config/forward.yaml, which a stock collector can use too.
exporters:
  otlp_http:
    compression_params: {level: 1}
    sending_queue:
      num_consumers: 1
      sizer: items
      queue_size: 50000
      batch: {flush_timeout: 200ms, min_size: 2048, max_size: 8192}
