package media_test

import (
	"bytes"
	"context"
	"image"
	"image/jpeg"
	"io"
	"io/fs"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"tidings/internal/audience"
	"tidings/internal/auth"
	"tidings/internal/blob"
	"tidings/internal/blob/files"
	"tidings/internal/bus"
	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/events/eventstest"
	"tidings/internal/id"
	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/media"
	"tidings/subgraphs/media/sqlite"
)

var (
	owner     = auth.Viewer{UserID: "usr_owner"}
	follower  = auth.Viewer{UserID: "usr_follower"}
	stranger  = auth.Viewer{UserID: "usr_stranger"}
	anonymous = auth.Viewer{}
)

// rig is a Service on real stores. It plays the other subgraphs, and the queue.
type rig struct {
	*media.Service
	t     *testing.T
	store *sqlite.Store
	blobs *hookedBlobs
	dir   string
	ids   *id.Source
	now   time.Time

	posts     map[id.ID]audience.Exposure // Restricted stands for a post that only its followers see.
	followers map[id.ID]bool
	avatars   map[id.ID]bool
	postsDown error
}

// hookedBlobs lets a test step in before each Put.
type hookedBlobs struct {
	blob.Store
	beforePut func() error
}

func (h *hookedBlobs) Put(ctx context.Context, key string, content io.Reader) error {
	if h.beforePut != nil {
		if err := h.beforePut(); err != nil {
			return err
		}
	}
	return h.Store.Put(ctx, key, content)
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	r := &rig{
		t: t, store: sqlitetest.Store(t, sqlite.Open), dir: t.TempDir(), ids: id.NewSource(time.Now),
		now:   time.Date(2030, 1, 1, 1, 0, 0, 0, time.UTC),
		posts: map[id.ID]audience.Exposure{}, avatars: map[id.ID]bool{}, followers: id.Set([]id.ID{owner.UserID, follower.UserID}),
	}
	r.blobs = &hookedBlobs{Store: contract.Must(files.Open(r.dir))(t)}
	r.Service = media.New(media.Deps{
		Store: r.store, Blobs: r.blobs, Posts: r, Avatars: r,
		Bus: bus.NewLocal(), BaseURL: "https://tidings.example", URLKey: bytes.Repeat([]byte{1}, 32), CacheLifetime: time.Hour,
		IDs: r.ids, Now: func() time.Time { return r.now }, Log: slog.New(slog.DiscardHandler),
	})
	return r
}

func (r *rig) Attachments(_ context.Context, viewer auth.Viewer, ids []id.ID) (map[id.ID]audience.Exposure, error) {
	found := map[id.ID]audience.Exposure{}
	for _, mediaID := range ids {
		if exposure, attached := r.posts[mediaID]; exposure == audience.Restricted && !r.followers[viewer.UserID] {
			found[mediaID] = audience.Hidden
		} else if attached {
			found[mediaID] = exposure
		}
	}
	return found, r.postsDown
}

func (r *rig) Avatars(context.Context, []id.ID) (map[id.ID]bool, error) { return r.avatars, nil }

func photo(t *testing.T) []byte {
	var file bytes.Buffer
	require.NoError(t, jpeg.Encode(&file, image.NewGray(image.Rect(0, 0, 200, 50)), nil))
	return file.Bytes()
}

// upload returns the owner's new media, and the event that would have it processed.
func (r *rig) upload(file []byte) (id.ID, events.Event) {
	m := contract.Must(r.Upload(r.t.Context(), owner, bytes.NewReader(file)))(r.t)
	committed := eventstest.Drain(r.t, r.store)
	require.Len(r.t, committed, 1)
	return m.ID, committed[0]
}

func (r *rig) process(uploaded events.Event) error {
	return r.Consumers()[0].Handle(r.t.Context(), uploaded)
}

func (r *rig) postChanged(change events.PostChanged) error {
	return r.Consumers()[1].Handle(r.t.Context(), events.New(r.ids, change))
}

// ready returns a processed photo of the owner's.
func (r *rig) ready() id.ID {
	mediaID, uploaded := r.upload(photo(r.t))
	require.NoError(r.t, r.process(uploaded))
	eventstest.Drain(r.t, r.store)
	return mediaID
}

func (r *rig) see(viewer auth.Viewer, mediaID id.ID) *media.Media {
	return contract.Must(r.Media(r.t.Context(), viewer, []id.ID{mediaID}))(r.t)[mediaID]
}

func (r *rig) url(viewer auth.Viewer, mediaID id.ID) string {
	return r.see(viewer, mediaID).Renditions()[0].URL
}

func (r *rig) serve(viewer auth.Viewer, request *http.Request) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	r.Handler().ServeHTTP(response, request.WithContext(auth.With(r.t.Context(), viewer)))
	return response
}

// get fetches a URL as an img element would, with headers given as names and values.
func (r *rig) get(url string, headers ...string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(http.MethodGet, url, nil)
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	return r.serve(anonymous, request)
}

// keys lists every file in the blob store.
func (r *rig) keys() (keys []string) {
	require.NoError(r.t, fs.WalkDir(os.DirFS(r.dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			keys = append(keys, path)
		}
		return err
	}))
	return keys
}
