# For `airlock run --config`, with a backend that adds up deltas: all runs share their series.
processors:
  session_gate:
    temporality: delta
    writer_id: ci
  content_strip:
    drop_kinds: [host, branch, directory] # these differ from job to job
