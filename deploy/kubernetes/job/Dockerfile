# The agent's image. Its hooks run `airlock`, so it needs the binaries too.
ARG AIRLOCK_IMAGE=airlock
FROM ${AIRLOCK_IMAGE} AS airlock

FROM node:22
RUN npm install --global @anthropic-ai/claude-code@2.1.358
COPY --from=airlock /usr/bin/airlock /usr/bin/otelcol-airlock /usr/bin/
USER 65532:65532
