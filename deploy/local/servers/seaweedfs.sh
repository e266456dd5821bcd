# shellcheck shell=bash
# SeaweedFS, with S3 on 8433 and over HTTPS on 8434. Its parts talk to each other on 8435-8437 and
# 18433-18437.

S3_PORT=$((8433 + OFFSET))

start_seaweedfs() {
  mkdir -p "$DATA/seaweedfs"
  launch seaweedfs "$S3_PORT" "$BIN/weed" -logtostderr server -dir="$DATA/seaweedfs" -ip=127.0.0.1 -ip.bind=127.0.0.1 \
    -master.port=$((S3_PORT + 2)) -master.peers=none -master.telemetry=false -master.volumeSizeLimitMB=64 \
    -volume.port=$((S3_PORT + 3)) -volume.max=0 -volume.preStopSeconds=0 -filer.port=$((S3_PORT + 4)) -filer.disableDirListing \
    -s3 -s3.port="$S3_PORT" -s3.port.iceberg=0 -s3.iam=false -s3.config="$HERE/servers/seaweedfs/identities.json" \
    -s3.port.https=$((S3_PORT + 1)) -s3.cert.file="$TLS/server.crt" -s3.key.file="$TLS/server.key"
}

# seaweedfs_request PATH CURL_OPTION...
seaweedfs_request() {
  "$BIN/curl" --silent --fail --max-time 20 --noproxy '*' --aws-sigv4 aws:amz:us-east-1:s3 --user tidings:local-stack \
    "http://127.0.0.1:$S3_PORT/$1" "${@:2}"
}

# S3 answers before there is a volume to write to, so only a write shows that it is ready.
seaweedfs_writable() {
  seaweedfs_request tidings --head || seaweedfs_request tidings --request PUT || return
  seaweedfs_request tidings/.ready --request PUT --header 'Content-Type: text/plain' --data ready
}

await_seaweedfs() { await seaweedfs seaweedfs_writable; }
