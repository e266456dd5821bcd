package media

import (
	"context"

	"tidings/internal/id"
)

// Read returns the media that exist as they are stored, for indexing. It checks nobody's access, so
// nothing that it returns may reach a viewer.
func (s *Service) Read(ctx context.Context, ids []id.ID) (map[id.ID]*Media, error) {
	return s.deps.Store.Media(ctx, ids)
}
