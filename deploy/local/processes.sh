# shellcheck shell=bash
# Starting, awaiting and stopping background processes. The caller sets RUN to a folder for their
# pid files and logs.

fail() {
  echo "${0##*/}: $*" >&2
  exit 1
}

# need PROGRAM ADVICE
need() { command -v "$1" >/dev/null || fail "$1 is missing: $2"; }

listening() { (exec 3<>"/dev/tcp/127.0.0.1/$1") 2>/dev/null; }

# A process is known by its id and its start time together, since ids are reused.
birth() { LC_ALL=C TZ=UTC ps -o lstart= -p "$1"; }

running() {
  local pid born
  [[ -f $RUN/$1.pid ]] && read -r pid born <"$RUN/$1.pid" || return
  [[ -n $born && $(birth "$pid" | xargs) == "$born" && $(ps -o stat= -p "$pid") != Z* ]]
}

# launch NAME PORT COMMAND... starts a command that stays in the foreground, unless it is running.
launch() {
  local name=$1 port=$2
  shift 2
  running "$name" && return
  ! listening "$port" || fail "something else is listening on port $port, which $name needs"
  mkdir -p "$RUN"
  set -m # Gives it a process group of its own, so that halt reaches its children.
  nohup "$@" >>"$RUN/$name.log" 2>&1 </dev/null &
  set +m
  echo "$! $(birth $! | xargs)" >"$RUN/$name.pid"
  disown
}

# await NAME CHECK... waits until the check passes.
await() {
  local name=$1 deadline=$((SECONDS + 240))
  shift
  until "$@" >/dev/null 2>&1; do
    if ! running "$name" || ((SECONDS > deadline)); then
      tail -n 20 "$RUN/$name.log" >&2
      fail "$name did not come up; its log is $RUN/$name.log"
    fi
    sleep 0.3
  done
}

# halt PATTERN stops the processes that launch started under names that match it.
halt() {
  local file name pid names=() deadline=$((SECONDS + 30))
  for file in "$RUN"/*.pid; do
    name=$(basename "$file" .pid)
    if [[ $name =~ ^($1)$ ]] && running "$name"; then
      names+=("$name")
      read -r pid _ <"$file"
      kill -TERM -- "-$pid" || true
    fi
  done
  for name in ${names[@]+"${names[@]}"}; do
    read -r pid _ <"$RUN/$name.pid"
    while running "$name"; do
      ((SECONDS < deadline)) || kill -KILL -- "-$pid" || true
      sleep 0.2
    done
    rm "$RUN/$name.pid"
    echo "stopped $name"
  done
}
