FROM --platform=$BUILDPLATFORM golang:1.26.8 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
RUN make licenses && GOARCH=$TARGETARCH make build && mkdir empty

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /src/bin/airlock /src/bin/otelcol-airlock /usr/bin/
COPY --from=build /src/config/*.yaml /usr/share/airlock/
COPY --from=build /src/LICENSE /src/dist/THIRD_PARTY_LICENSES.txt /usr/share/doc/airlock/
COPY --from=build --chown=65532:65532 /src/empty /var/lib/airlock
COPY --from=build --chown=65532:65532 /src/empty /tmp
ENV AIRLOCK_STATE_DIR=/var/lib/airlock
USER 65532:65532
EXPOSE 4317 4318
ENTRYPOINT ["/usr/bin/otelcol-airlock"]
CMD ["--config", "/usr/share/airlock/gateway.yaml"]
