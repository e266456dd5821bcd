package execute

import (
	"bytes"
	"sync"

	"tidings/gateway/internal/jsontree"
)

// A workspace that has grown past these is not kept.
const (
	maxKeptRecipients = 2048
	maxKeptBytes      = 256 << 10
)

// A workspace is the memory of a run, which one run hands on to the next.
type workspace struct {
	arena        jsontree.Arena
	recipients   []recipient    // of all the calls
	positions    map[string]int // of the representations of one batch
	entities     []entity       // of one batch
	buffer, text []byte
	path         [16]segment
}

var workspaces = sync.Pool{New: func() any { return &workspace{positions: map[string]int{}} }}

func newWorkspace() *workspace {
	w, _ := workspaces.Get().(*workspace)
	return w
}

// release ends a run whose fetches have all been received. The next run, which is another caller's,
// writes over its tree, so no string of that may be kept. A run that is not released costs only garbage.
func (r *run) release() {
	w := r.workspace
	r.workspace, r.data = nil, jsontree.Value{}
	if len(w.recipients) > maxKeptRecipients || cap(w.buffer)+cap(w.text) > maxKeptBytes {
		return
	}
	clear(w.positions)
	clear(w.recipients)
	clear(w.entities[:cap(w.entities)])
	w.recipients = w.recipients[:0]
	w.arena.Reset()
	workspaces.Put(w)
}

// conclude releases the run, so that a client who is slow to take its response holds only the bytes.
func (r *run) conclude() Event {
	r.buffer = r.respond(r.buffer[:0])
	response := bytes.Clone(r.buffer)
	r.release()
	return func(dst []byte) []byte { return append(dst, response...) }
}
