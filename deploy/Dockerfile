# From the project's root: docker build -f deploy/Dockerfile -t tidings .

FROM golang:1.26-trixie AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION
RUN CGO_ENABLED=0 go build -tags nodynamic -trimpath -ldflags "-s -w -X main.version=${VERSION}" -o /tidings ./cmd/tidings

# Debian's FFmpeg is too old for some of the photos that phones take.
FROM mambaorg/micromamba:2 AS ffmpeg
RUN micromamba install --yes --name base --override-channels --channel conda-forge ffmpeg=9 \
 && rm -rf /opt/conda/pkgs /opt/conda/include

FROM debian:trixie-slim
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates curl \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --home-dir /var/lib/tidings --no-create-home tidings \
 && install -d -m 700 -o tidings -g tidings /var/lib/tidings
COPY --from=ffmpeg --chown=0:0 /opt/conda /opt/conda
COPY --from=build /tidings /usr/local/bin/tidings
ENV PATH=$PATH:/opt/conda/bin
ENV TIDINGS_LISTEN=:7480
USER 10001:10001
# The default data folder is under the working one.
WORKDIR /var/lib/tidings
VOLUME /var/lib/tidings
EXPOSE 7480
HEALTHCHECK CMD ["curl", "--fail", "--silent", "http://127.0.0.1:7480/healthz"]
ENTRYPOINT ["tidings"]
CMD ["serve"]
