# The sidecar with a data directory baked in. From the root of the checkout:
#   docker build -f docs/deploy/Dockerfile --build-arg PLUGINS=pluginsdk/examples -t sidecar .
# The image holds no interpreter. For Python, PHP or Node add-ons, start from an image that does.

FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN make build && mkdir /state

FROM scratch
ARG PLUGINS=pluginsdk/examples
COPY --from=build /src/bin/sidecar /sidecar
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build --chown=65532:65532 /state /state
# The files that "sidecar plugin config" writes can be read by their owner only.
COPY --chown=65532:65532 ${PLUGINS} /data/plugins
ENV SIDECAR_DATA_DIR=/data SIDECAR_STATE_DIR=/state SIDECAR_LOG_FORMAT=json SIDECAR_LISTEN=:7411
USER 65532:65532
EXPOSE 7411
ENTRYPOINT ["/sidecar"]
CMD ["serve"]
