package feed

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"tidings/internal/archive"
	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/page"
)

const (
	maxNewer = 1000
	// clockSlack allows for positions made by a process whose clock is ahead.
	clockSlack = time.Minute
)

func (n Name) marker() string { return "read/" + string(n.subject) }

func positionTime(position string) time.Time { return id.Of(id.Event, position).Time() }

// MarkRead moves the viewer's marker in the home feed or a list's up to a cursor. It never moves it
// down, so a device that has been offline cannot undo what another has read. It returns where the
// marker then stands.
func (s *Service) MarkRead(ctx context.Context, viewer auth.Viewer, name Name, cursor string) (*string, error) {
	v, err := s.view(ctx, viewer, name)
	if errors.Is(err, errNoFeed) {
		return nil, errNoList()
	} else if err != nil {
		return nil, err
	}
	position, err := Cursors.Position("cursor", &cursor)
	position, _ = splitPosition(position)
	// A made-up cursor could otherwise cover all that has yet to arrive.
	if at := positionTime(position); err != nil || at.IsZero() || at.After(s.deps.Now().Add(clockSlack)) {
		return nil, fault.Invalid("cursor", "cursor must be that of an edge in this feed")
	}
	if err := s.deps.Store.RaiseMarker(ctx, viewer.UserID, name.marker(), strings.ToUpper(position)); err != nil {
		return nil, err
	}
	return s.ReadCursor(ctx, &Page{view: v})
}

// dropMarkerIfDeleted removes the marker of a list that its owner no longer has.
func (s *Service) dropMarkerIfDeleted(ctx context.Context, owner, list id.ID) error {
	if _, found, err := s.deps.Graph.ListMembers(ctx, owner, list); found || err != nil {
		return err
	}
	return s.deps.Store.DropMarker(ctx, owner, ListFeed(list).marker())
}

// ReadCursor returns where the viewer's marker stands in a page's feed, or nil if there is none.
func (s *Service) ReadCursor(ctx context.Context, p *Page) (*string, error) {
	if !p.view.name.personal() {
		return nil, nil
	}
	markers, err := s.deps.Store.Markers(ctx, p.view.UserID)
	if position := markers[p.view.name.marker()]; position != "" {
		return new(Cursors.Cursor(position)), nil
	}
	return nil, err
}

// CountNewer counts the items of a page's feed above a cursor, or else above the viewer's marker. With
// neither it returns nil.
func (s *Service) CountNewer(ctx context.Context, p *Page, than *string) (_ *int, err error) {
	if than == nil || *than == "" {
		if than, err = s.ReadCursor(ctx, p); than == nil {
			return nil, err
		}
	}
	position, err := Cursors.Position("than", than)
	if err != nil {
		return nil, err
	}
	w := s.walk(p.view)
	w.ascending = true
	newer, err := page.Fill(ctx, p.view.UserID, page.Request{List: Cursors, Size: maxNewer, After: position}, w.entries, w.load)
	return new(len(newer.Items)), err
}

// ExportMarkers writes how far the viewer has read in each feed.
func (s *Service) ExportMarkers(ctx context.Context, viewer auth.Viewer, w *archive.Writer) error {
	type record struct {
		ListID   string    `json:"listId,omitempty"`
		ReadUpTo time.Time `json:"readUpTo"`
	}
	return archive.List(w, "read-markers.json", func(string) (records []record, _ string, _ error) {
		markers, err := s.deps.Store.Markers(ctx, viewer.UserID)
		for _, name := range slices.Sorted(maps.Keys(markers)) {
			records = append(records, record{strings.TrimPrefix(name, Name{}.marker()), positionTime(markers[name])})
		}
		return records, "", err
	})
}
