package search

import (
	"strings"

	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/page"
)

// discreetly finds a page, and seals an end cursor that is not an item's. That one stands at a hidden
// match, and would tell what it contains, or with another query when it was written.
func (s *Service) discreetly(typed string, request page.Request, find func(page.Request) (page.Page[id.ID], error)) (found page.Page[id.ID], err error) {
	label := string(request.List) + " " + typed
	if strings.HasPrefix(request.After, s.deps.Cursors.Prefix()) {
		if request.After, err = s.deps.Cursors.Open(label, request.After); err != nil {
			return found, errCursor()
		}
	}
	found, err = find(request)
	end, items := found.Info.EndCursor, found.Items
	if err != nil || end == nil || len(items) > 0 && *end == items[len(items)-1].Cursor {
		return found, err
	}
	position, err := request.List.Position("after", end)
	found.Info.EndCursor = new(request.List.Cursor(s.deps.Cursors.Seal(label, position)))
	return found, err
}

func errCursor() error { return fault.Invalid("after", "after is not a cursor of this list") }
