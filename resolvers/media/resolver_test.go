package media_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/audience"
	"tidings/internal/auth"
	"tidings/internal/blob/files"
	"tidings/internal/contract"
	"tidings/internal/device"
	"tidings/internal/events/eventstest"
	"tidings/internal/id"
	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/internal/subgraph"
	resolvers "tidings/resolvers/media"
	"tidings/subgraphs/media"
	"tidings/subgraphs/media/sqlite"
)

// rig is the subgraph, with one processed photo of the viewer's. It plays the other subgraphs.
type rig struct {
	t                *testing.T
	server           *subgraph.Server
	viewer           auth.Viewer
	photo            id.ID
	session, request device.Device
	sessionReads     atomic.Int32
}

func (*rig) Attachments(context.Context, auth.Viewer, []id.ID) (map[id.ID]audience.Exposure, error) {
	return nil, nil
}

func (*rig) Avatars(context.Context, []id.ID) (map[id.ID]bool, error) { return nil, nil }

func (r *rig) Device(context.Context, auth.Viewer) (device.Device, error) {
	r.sessionReads.Add(1)
	return r.session, nil
}

func newRig(t *testing.T) *rig {
	r, store, log := &rig{t: t, viewer: auth.Viewer{UserID: "usr_a"}}, sqlitetest.Store(t, sqlite.Open), slog.New(slog.DiscardHandler)
	service := media.New(media.Deps{
		Store: store, Blobs: contract.Must(files.Open(t.TempDir()))(t), Posts: r, Avatars: r, Devices: r,
		URLKey: make([]byte, 32), IDs: id.NewSource(time.Now), Now: time.Now, Log: log,
	})
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, image.NewGray(image.Rect(0, 0, 400, 40))))
	r.photo = contract.Must(service.Upload(t.Context(), r.viewer, &file))(t).ID
	require.NoError(t, service.Consumers()[0].Handle(t.Context(), eventstest.Drain(t, store)[0]))
	r.server = subgraph.New(resolvers.Schema(service), log)
	return r
}

// run returns the response to an operation in which %[1]q stands for the photo's id.
func (r *rig) run(operation string) string {
	body := contract.Must(json.Marshal(map[string]string{"query": fmt.Sprintf(operation, r.photo)}))(r.t)
	ctx := device.With(auth.With(r.t.Context(), r.viewer), r.request)
	request, response := httptest.NewRequestWithContext(ctx, http.MethodPost, "/", bytes.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Content-Type", "application/json")
	r.server.ServeHTTP(response, request)
	return response.Body.String()
}

func TestTheArgumentWinsOverTheRequestAndThatOverTheSession(t *testing.T) {
	r := newRig(t)
	r.session = device.Device{ViewportWidth: new(2000), Formats: []device.Format{device.WebP}}
	r.request = device.Device{ViewportWidth: new(360)}
	assert.JSONEq(t, `{"data": {
		"a": {"best": {"width": 360, "mimeType": "image/webp"}},
		"b": {"best": {"width": 160, "mimeType": "image/webp"}},
		"_entities": [null, {"best": {"width": 360, "mimeType": "image/jpeg"}}]
	}}`, r.run(`{
		a: media(id: %[1]q) { best { width mimeType } }
		b: media(id: %[1]q) { best(device: {viewportWidth: 100}) { width mimeType } }
		_entities(representations: [{__typename: "Media", id: "med_none"}, {__typename: "Media", id: %[1]q}]) {
			... on Media { best(device: {formats: [JPEG]}) { width mimeType } }
		}
	}`))
	assert.EqualValues(t, 1, r.sessionReads.Load())

	r.session = device.Device{}
	assert.Contains(t, r.run(`{ media(id: %q) { best { mimeType } } }`), "image/jpeg")
	assert.Contains(t, r.run(`{ media(id: %q) { best(device: {viewportWidth: 0}) { url } } }`), `"field":"viewportWidth"`)
}

func TestAltTextIsSetKeptAndCleared(t *testing.T) {
	r := newRig(t)
	for _, step := range []struct{ input, want string }{{`altText: "a cat"`, `"a cat"`}, {``, `"a cat"`}, {`altText: null`, `null`}} {
		assert.JSONEq(t,
			`{"data": {"updateMedia": {"media": {"kind": "PHOTO", "status": "READY", "width": 400, "failure": null, "altText": `+step.want+`}}}}`,
			r.run(`mutation { updateMedia(input: {id: %q `+step.input+`}) { media { kind status width failure altText } } }`))
	}
}
