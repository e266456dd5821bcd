package bench

import (
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"tidings/bench/workload"
	"tidings/internal/contract"
	"tidings/internal/control"
	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

// postingServer is a server on the embedded stores, and its authors.
type postingServer struct {
	*testrig.Process
	data    string
	client  *workload.Client
	authors []workload.Viewer
}

// posting is the sum of some runs.
type posting struct {
	posts, commits        float64
	acknowledged, settled time.Duration // Until the last answer, and until the workers had finished too.
	cpu                   time.Duration // The server's, until then.
}

// BenchmarkGroupCommit compares the posts acknowledged each second to 64 writers and to one. Workers fall behind in
// a burst, so it also compares the rates at which posts are fanned out and indexed. CPU includes that work.
func BenchmarkGroupCommit(b *testing.B) {
	const writers = 64
	s := postingServer{data: folderOnDisk(b)}
	s.Process = contract.Must(testrig.Install(b.TempDir()))(b).Spawn(b, "serve", "--data", s.data, "--no-rate-limits", "--media-ffmpeg=none")
	s.client = workload.NewClient(s.URL)
	defer s.client.Close()
	for n := range writers {
		author := s.SignUp(fmt.Sprint("author", n))
		s.authors = append(s.authors, workload.Viewer{ID: author.ID, Token: strings.TrimPrefix(author.Header.Get("Authorization"), "Bearer ")})
	}
	s.post(b, new(posting), 500, writers)
	var one, many posting
	for b.Loop() {
		for range 3 { // In turns, so that both meet the same tables and the same weather.
			s.post(b, &one, 700, 1)
			s.post(b, &many, 5000, writers)
		}
	}
	rate := func(p posting, took time.Duration) float64 { return p.posts / took.Seconds() }
	report(b, "64-writers/1-writer", rate(many, many.acknowledged)/rate(one, one.acknowledged))
	report(b, "settled-64/settled-1", rate(many, many.settled)/rate(one, one.settled))
	for name, p := range map[string]posting{"1": one, "64": many} {
		report(b, "posts/s@"+name, rate(p, p.acknowledged))
		report(b, "cpu-µs/post@"+name, float64(p.cpu.Microseconds())/p.posts)
		report(b, "posts/commit@"+name, p.posts/p.commits)
	}
	report(b, "fsync-µs", float64(fsyncTime(b, s.data).Microseconds()))
}

func (s postingServer) post(b *testing.B, sum *posting, posts, writers int) {
	commits, start := s.commits(b), time.Now()
	cost := contract.Must(workload.Measure(func() workload.Result {
		defer s.settle(b)
		return workload.Burst{Requests: posts, Callers: writers}.Run(b.Context(), func(ctx context.Context, a workload.Arrival) error {
			_, err := s.client.Do(ctx, workload.Operation{Kind: workload.Post, Viewer: s.authors[a.N%len(s.authors)], Text: fmt.Sprint("durable post number ", a.N)})
			return err
		})
	}, s.PID()))(b)
	sum.posts, sum.commits = sum.posts+float64(posts), sum.commits+float64(s.commits(b)-commits)
	sum.acknowledged, sum.settled, sum.cpu = sum.acknowledged+cost.Elapsed, sum.settled+time.Since(start), sum.cpu+cost.CPU
}

func (s postingServer) settle(b *testing.B) {
	testrig.Until(b, "the workers have finished", func() bool {
		status := contract.Must(control.Call(b.Context(), s.data, control.Task{QueueStatus: true}, func(control.Progress) {}))(b)
		return strings.HasPrefix(status, "0 events are waiting. 0 dead letters")
	})
}

// commits counts those of the posts' file, the relay's and the workers' too. See https://www.sqlite.org/walformat.html.
func (s postingServer) commits(b *testing.B) uint32 {
	return binary.NativeEndian.Uint32(contract.Must(os.ReadFile(filepath.Join(s.data, "feed.db-shm")))(b)[8:])
}

// folderOnDisk is beside the project, since a temporary folder is often in memory.
func folderOnDisk(b *testing.B) string {
	parent := filepath.Join(stacktest.Root(), ".tools")
	require.NoError(b, os.MkdirAll(parent, 0o750))
	var system unix.Statfs_t
	if require.NoError(b, unix.Statfs(parent, &system)); system.Type == unix.TMPFS_MAGIC {
		b.Skip("this needs a disk, and the project's folder is in memory")
	}
	folder := contract.Must(os.MkdirTemp(parent, "posts"))(b) //nolint:usetesting // See above.
	b.Cleanup(func() { require.NoError(b, os.RemoveAll(folder)) })
	return folder
}

// fsyncTime returns the mean time to overwrite and sync as many pages as a post has SQLite log.
func fsyncTime(b *testing.B, folder string) time.Duration {
	const syncs, size = 100, 8 * 4096
	file := contract.Must(os.Create(filepath.Join(folder, "probe")))(b)
	defer file.Close()
	contract.Must(file.Write(make([]byte, syncs*size)))(b)
	require.NoError(b, file.Sync())
	pages, start := make([]byte, size), time.Now()
	for n := range int64(syncs) {
		contract.Must(file.WriteAt(pages, n*size))(b)
		require.NoError(b, file.Sync())
	}
	return time.Since(start) / syncs
}
