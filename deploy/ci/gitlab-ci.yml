# A job for .gitlab-ci.yml. Set ANTHROPIC_API_KEY and TASK as CI/CD variables.
agent:
  # An image of your own, with airlock, otelcol-airlock and the agent on PATH.
  image: $CI_REGISTRY_IMAGE/agent
  id_tokens:
    OTEL_ID_TOKEN:
      aud: otel-gateway
  variables:
    AIRLOCK_EXPORT_ENDPOINT: https://otel.example.com
    # For a gateway that trusts GitLab's tokens. With an issuer between them, use `airlock token exchange`.
    AIRLOCK_TOKEN_COMMAND: airlock token workload --subject env:OTEL_ID_TOKEN
  script:
    - airlock run --fail-on blocked,silence -- claude -p "$TASK"
  after_script:
    - airlock report --html airlock.html
  artifacts:
    when: always
    paths: [airlock.html]
