package neo4j

import (
	"context"
	"errors"
)

// Check reports whether the server can hold the site. Unlike Ping, it sets nothing up.
func (s *Store) Check(ctx context.Context) error {
	rows, err := s.client.query(ctx, callTimeout, "MATCH (s:Site {site: $site}) RETURN s.format", nil)
	if err == nil && len(rows) > 0 && column[int64](rows[0], 0) > format {
		return errors.New("a later release has written this graph")
	}
	return err
}
