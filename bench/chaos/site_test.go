package chaos

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/signal"
	"os/user"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"tidings/bench/chaos/history"
	"tidings/bench/workload"
	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

const setUpTime = 10 * time.Minute

func subgraphs() []string {
	return []string{"users", "social", "media", "feed", "search", "notifications"}
}

// site is the shipped binary as it runs in production: one process on the embedded stores, or nine behind nginx.
type site struct {
	// ctx ends with Ctrl-C, so that the test fails and cleans up.
	ctx       context.Context
	dir       string // For logs.
	processes []*process
	metrics   string
	// grace is how long a write may go unseen: a second in another process, and not at all in its own.
	grace time.Duration
	stack *stack // Only if the run has servers of its own.
	disk  *disk  // Only if it has a disk of its own.

	client  *workload.Client
	streams *http.Client
	photo   []byte
	crowd   workload.Mix
	rounds  int
}

func newSite(t *testing.T, dir string) *site {
	ctx, stop := signal.NotifyContext(context.WithoutCancel(t.Context()), os.Interrupt, syscall.SIGTERM)
	t.Cleanup(stop)
	return &site{ctx: ctx, dir: dir, metrics: freeAddress(), photo: testrig.Photo(t, 48, 32)}
}

func (s *site) path(name string) string { return filepath.Join(s.dir, name) }

func (s *site) process(name string) *process {
	return s.processes[slices.IndexFunc(s.processes, func(p *process) bool { return p.name == name })]
}

// serve adds a process of Tidings. The limits are low, so that some authors are pulled and some pushed in chunks.
func (s *site) serve(t *testing.T, name string, flags ...string) *process {
	address := freeAddress()
	p := &process{site: s, name: name, url: "http://" + address, command: slices.Concat([]string{
		string(binary(t)), "serve", "--listen", address, "--no-rate-limits", "--auth-token-lifetime=2h", "--feed-push-limit=4", "--feed-push-chunk=2",
	}, flags)}
	s.processes = append(s.processes, p)
	return p
}

func (s *site) openEmbedded(t *testing.T, data string) {
	p := s.serve(t, "embedded", "--data", data, "--media-ffmpeg=none", "--admin-listen", s.metrics)
	if s.disk != nil {
		p.command = append(s.disk.entry(), p.command...)
	}
	s.open(t, p.url, &http.Transport{})
}

// openCluster lays the site out as deploy/local/cluster does, but the second gateway is a node with subgraphs of
// its own. So each service runs twice, and a retry or a read can meet the cache of a process that did not write.
func (s *site) openCluster(t *testing.T, stores []string) {
	s.grace = time.Second
	front := freeAddress()
	shared := slices.Concat(stores, []string{"--public-url", "https://" + front, "--trusted-proxies=127.0.0.1/32"})
	gateway := append(slices.Clone(shared), "--roles=gateway")
	for _, name := range subgraphs() {
		p := s.serve(t, name, append(slices.Clone(shared), "--roles", name)...)
		gateway = append(gateway, "--subgraph", name+"="+p.url+"/graphql")
	}
	s.serve(t, "worker", append(slices.Clone(shared), "--roles=worker", "--admin-listen", s.metrics)...)
	node := s.serve(t, "node", append(slices.Clone(shared), "--roles=gateway,"+strings.Join(subgraphs(), ","))...)
	s.addNginx(t, "https://"+front, s.serve(t, "gateway", gateway...), node)
	trust, err := stacktest.TLS().Load()
	require.NoError(t, err)
	s.open(t, "https://"+front, &http.Transport{TLSClientConfig: trust})
}

func (s *site) addNginx(t *testing.T, url string, one, two *process) {
	template, err := os.ReadFile(filepath.Join(stacktest.Root(), "deploy", "local", "nginx.conf"))
	require.NoError(t, err)
	port := func(url string) string { return url[strings.LastIndex(url, ":")+1:] }
	settings := strings.NewReplacer("@PORT@", port(url), "@GATEWAY1@", port(one.url), "@GATEWAY2@", port(two.url), "@TLS@", stacktest.Path("tls")).Replace(string(template))
	if os.Geteuid() == 0 {
		nobody, err := user.Lookup("nobody")
		require.NoError(t, err)
		group, err := user.LookupGroupId(nobody.Gid)
		require.NoError(t, err)
		settings += "user nobody " + group.Name + ";\n"
	}
	prefix, err := os.MkdirTemp("", "tidings-nginx") //nolint:usetesting // Its workers drop root, and could not enter the test's.
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(prefix) })
	require.NoError(t, os.Chmod(prefix, 0o755))                                                    //nolint:gosec // For the same reason.
	require.NoError(t, os.WriteFile(filepath.Join(prefix, "nginx.conf"), []byte(settings), 0o600)) //nolint:gosec // The folder is the test's own.
	s.processes = append(s.processes, &process{site: s, name: "nginx", url: url, command: []string{
		stacktest.Path("packages/bin/nginx"), "-e", "stderr", "-p", prefix, "-c", "nginx.conf",
	}})
}

func (s *site) open(t *testing.T, url string, transport *http.Transport) {
	transport.MaxIdleConnsPerHost, transport.DialContext = 64, (&net.Dialer{Timeout: 10 * time.Second}).DialContext
	s.client, s.streams = workload.NewClient(url), &http.Client{Transport: transport}
	s.client.HTTP.Transport = transport
	t.Cleanup(s.client.Close)
	for n, p := range s.processes {
		t.Cleanup(p.end)
		if p.start(t); n == 0 { // It sets the stores up, which is slower if all do it at once.
			require.NoError(t, s.await(setUpTime, func() error { return p.ask("/readyz") }))
		}
	}
	s.until(t, "the site is ready", s.ready)
	if s.crowd.Viewers == nil {
		s.signUpCrowd(t)
	}
}

// await returns a condition's last error if it does not hold in time.
func (s *site) await(limit time.Duration, condition func() error) error {
	deadline := time.Now().Add(limit)
	for wait := 10 * time.Millisecond; ; wait = min(2*wait, 400*time.Millisecond) {
		if err := condition(); err == nil || time.Now().After(deadline) || s.ctx.Err() != nil {
			return err
		}
		sleep(s.ctx, wait)
	}
}

func (s *site) until(t *testing.T, what string, condition func() error) {
	t.Helper()
	require.NoError(t, s.await(patience, condition), "gave up waiting until "+what)
}

// insist repeats an operation until it gives no error.
func (s *site) insist(t *testing.T, token, query string, variables map[string]string) (data gjson.Result) {
	s.until(t, "this is answered: "+query, func() (err error) {
		data, err = s.client.Query(s.ctx, token, query, variables)
		return err
	})
	return data
}

func (s *site) signUp(t *testing.T, handle string) workload.Viewer {
	grant := s.insist(t, "", `mutation($handle: String!, $password: String!) {
		signUp(input: {handle: $handle, password: $password, idempotencyKey: "once"}) { accessToken user { id } } }`,
		map[string]string{"handle": handle, "password": testrig.Password}).Get("signUp")
	return workload.Viewer{ID: grant.Get("user.id").Str, Token: grant.Get("accessToken").Str}
}

func (s *site) get(url string) (string, error) {
	response, err := s.client.HTTP.Get(url)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s answers %d: %s", url, response.StatusCode, body)
	}
	return string(body), err
}

func (s *site) ready() error {
	for _, p := range s.processes {
		if err := p.ask("/readyz"); err != nil {
			return fmt.Errorf("%s is not ready: %w", p.name, err)
		}
	}
	return nil
}

// recover only watches, until every process is ready, the queues are empty and the crowd gets right answers.
func (s *site) recover(t *testing.T) (aftermath history.Aftermath) {
	for _, p := range s.processes {
		if p.gone() {
			aftermath.Down = append(aftermath.Down, fmt.Sprintf("%s has ended by itself: %v", p.name, p.failure))
			p.start(t)
		}
	}
	readers := workload.Mix{Viewers: s.crowd.Viewers, Full: s.crowd.Full}.On(s.client)
	for _, condition := range []func() error{
		s.ready,
		func() error { return s.drained(&aftermath) },
		func() error { return workload.Burst{Requests: smallCrowd, Callers: 4}.Run(s.ctx, readers).Err() },
	} {
		if err := s.await(patience, condition); err != nil {
			aftermath.Down = append(aftermath.Down, err.Error())
		}
	}
	return aftermath
}

var gauges = regexp.MustCompile(`(?m)^tidings_(queue_depth\{.*\}|dead_letters) (\d+)$`)

// drained reads the worker's metrics, which lack whatever it could not count.
func (s *site) drained(aftermath *history.Aftermath) error {
	metrics, err := s.get("http://" + s.metrics + "/metrics")
	for _, needed := range []string{`stage="outbox"`, `stage="consumer"`, "\ntidings_dead_letters "} {
		if !strings.Contains(metrics, needed) {
			return errors.Join(err, fmt.Errorf("the metrics lack %q", needed))
		}
	}
	var waiting []string
	aftermath.Backlog = 0
	for _, gauge := range gauges.FindAllStringSubmatch(metrics, -1) {
		if n, _ := strconv.Atoi(gauge[2]); gauge[1] == "dead_letters" {
			aftermath.DeadLetters = n
		} else if aftermath.Backlog += n; n > 0 {
			waiting = append(waiting, gauge[0])
		}
	}
	if len(waiting) > 0 {
		return fmt.Errorf("events are waiting: %v", waiting)
	}
	return nil
}
