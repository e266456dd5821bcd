package feed

import (
	"context"

	"tidings/internal/id"
)

// Holders returns the post, deleted or not, that each media is attached to, for indexing. It checks
// nobody's access.
func (s *Service) Holders(ctx context.Context, media []id.ID) (map[id.ID]id.ID, error) {
	return s.deps.Store.Attachments(ctx, media)
}
