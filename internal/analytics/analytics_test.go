package analytics_test

import (
	"compress/gzip"
	"context"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/analytics"
	"tidings/internal/blob/files"
	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/id"
)

// shelf is an archive in a folder, on a clock that the test sets.
type shelf struct {
	*analytics.Archive
	t   *testing.T
	dir string
	now time.Time
}

func newShelf(t *testing.T, days int, delay time.Duration) *shelf {
	s := &shelf{t: t, dir: t.TempDir(), now: moment("2028-03-03 12:00")}
	s.Archive = analytics.New(analytics.Deps{
		Blobs: contract.Must(files.Open(s.dir))(t), Key: []byte("key"), Days: days, Delay: delay, Now: func() time.Time { return s.now },
		Published: func(_ context.Context, posts []id.ID) (map[id.ID]bool, error) { return id.Set(posts), nil },
	})
	return s
}

func moment(text string) time.Time {
	at, _ := time.Parse("2006-01-02 15:04", text)
	return at
}

func likeAt(when string) events.Event {
	ids := id.NewSource(func() time.Time { return moment(when) })
	return events.New(ids, events.LikeChanged{PostID: "pst_1", AuthorID: "usr_1", UserID: "usr_2", Active: true}).At(1)
}

// files returns the lines of each file, by its day's folder.
func (s *shelf) files() map[string][]string {
	days := map[string][]string{}
	for _, key := range contract.Must(fs.Glob(os.DirFS(s.dir), "analytics/*/*/*/*.jsonl.gz"))(s.t) {
		file := contract.Must(os.ReadFile(filepath.Join(s.dir, key)))(s.t)
		lines := contract.Must(io.ReadAll(contract.Must(gzip.NewReader(strings.NewReader(string(file))))(s.t)))(s.t)
		day := strings.TrimPrefix(path.Dir(key), "analytics/")
		days[day] = append(days[day], string(lines))
	}
	return days
}

// together handles a batch's worth of events at once, and returns how many failed.
func (s *shelf) together(ctx context.Context, event func(n int) events.Event) (failed int) {
	consumer := s.Consumer()
	failures := make(chan error, consumer.Concurrency)
	var handlers sync.WaitGroup
	for n := range consumer.Concurrency {
		handlers.Go(func() {
			if err := consumer.Handle(ctx, event(n)); err != nil {
				failures <- err
			}
		})
	}
	handlers.Wait()
	return len(failures)
}

func TestTheFormatOfALineAndItsPseudonymsIsFixed(t *testing.T) {
	s, like := newShelf(t, 30, 0), likeAt("2028-03-03 11:59")
	like.ID = id.Earliest(id.Event, moment("2028-03-03 11:59").Add(1500*time.Millisecond))

	require.NoError(t, s.Consumer().Handle(t.Context(), like))
	require.NoError(t, s.Consumer().Handle(t.Context(), like))

	// Each pseudonym is the start of: printf ID | openssl dgst -sha256 -hmac key
	const line = `{"format":1,"id":"49ff79793c68c8106e2dc0b5","time":"2028-03-03T11:59:01Z","type":"like.added","version":1,` +
		`"actor":"6913022e5241d193e47a6ba8","account":"e2b0e9ba03fb0efecebbfafe","post":"57a53996851a3da97c52e0dd"}` + "\n"
	assert.Equal(t, map[string][]string{"2028/03/03": {line, line}}, s.files())
}

func TestAFullBatchIsWrittenAtOnceAsAFileForEachDay(t *testing.T) {
	s := newShelf(t, 30, time.Hour)

	assert.Zero(t, s.together(t.Context(), func(n int) events.Event { return likeAt([]string{"2028-03-02 23:59", "2028-03-03 00:00"}[n%2]) }))

	for _, day := range []string{"2028/03/02", "2028/03/03"} {
		require.Len(t, s.files()[day], 1)
		assert.Equal(t, 500, strings.Count(s.files()[day][0], "\n"))
	}
}

func TestNoEventOfAnUnwrittenBatchIsAcknowledged(t *testing.T) {
	s, like := newShelf(t, 30, time.Hour), func(int) events.Event { return likeAt("2028-03-03 11:00") }
	stopped, stop := context.WithCancel(t.Context())
	stop()
	assert.Equal(t, 1000, s.together(stopped, like))

	require.NoError(t, os.WriteFile(filepath.Join(s.dir, "analytics"), []byte("in the way"), 0o600))
	assert.Equal(t, 1000, s.together(t.Context(), like))
	assert.Empty(t, s.files())
}

func TestDaysExpire(t *testing.T) {
	s := newShelf(t, 2, 0)
	for _, when := range []string{"2026-01-01 00:00", "2027-12-31 23:59", "2028-01-31 12:00", "2028-02-29 12:00", "2028-03-01 23:59", "2028-03-02 00:00"} {
		s.now = moment(when)
		require.NoError(t, s.Consumer().Handle(t.Context(), likeAt(when)))
	}
	require.Len(t, s.files(), 6)

	s.now = moment("2028-03-04 00:00")
	require.NoError(t, s.Sweep(t.Context()))
	require.NoError(t, s.Consumer().Handle(t.Context(), likeAt("2028-03-01 23:59")), "a late event does not bring its day back")
	assert.Len(t, s.files(), 1)
	assert.Contains(t, s.files(), "2028/03/02")

	s.now = moment("2028-03-05 00:00")
	require.NoError(t, s.Sweep(t.Context()))
	assert.Empty(t, s.files())
}
