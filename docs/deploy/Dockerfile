# The sidecar with plugins baked in. From the root of the checkout, which must hold the PLUGINS folder:
#   docker build -f docs/deploy/Dockerfile --build-arg PLUGINS=pluginsdk/examples -t sidecar:1.0.0 .
# If PLUGINS is a data directory's plugins/, the grants.json beside it comes along. Its token, keys and secrets do not.
# The image holds no interpreter. For Python, PHP or Node add-ons, start from an image that does.

FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN make build
ARG PLUGINS=pluginsdk/examples
RUN mkdir -p image/data image/state image/tmp && cp -R "$PLUGINS/." image/data/plugins
RUN if [ -f "$PLUGINS/../grants.json" ]; then cp "$PLUGINS/../grants.json" image/data/; fi

FROM scratch
COPY --from=build /src/bin/sidecar /sidecar
# A plugin's fetch and chat check servers against these.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
# The files that "sidecar plugin config" writes can be read by their owner only.
COPY --from=build --chown=65532:65532 /src/image/data /data
COPY --from=build --chown=65532:65532 /src/image/state /state
COPY --from=build --chown=65532:65532 /src/image/tmp /tmp
ENV SIDECAR_DATA_DIR=/data SIDECAR_STATE_DIR=/state SIDECAR_LOG_FORMAT=json SIDECAR_LISTEN=:7411
USER 65532:65532
EXPOSE 7411
ENTRYPOINT ["/sidecar"]
CMD ["serve"]
