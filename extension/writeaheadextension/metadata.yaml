display_name: Write-Ahead Storage
type: write_ahead

status:
  disable_codecov_badge: true
  class: extension
  stability:
    beta: [extension]

tests:
  skip_lifecycle: true
  config:
    storage: file_storage
    directory: recent
