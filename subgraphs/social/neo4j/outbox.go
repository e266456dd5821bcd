package neo4j

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"tidings/internal/events"
	"tidings/internal/id"
)

// An event is held by the process that committed it. Once it is due, by the server's clock, any
// process may claim it, and then holds it in turn.
const (
	// recordEvent follows a statement that has changed the account a.
	recordEvent = `
		CREATE (:Event {site: $site, id: $id, body: $body, version: a.version, trace: $trace, holder: $holder, due: timestamp() + $hold})`

	eachEvent  = "MATCH (e:Event {site: $site}) USING INDEX SEEK e:Event(site, id) WHERE e.id IS NOT NULL"
	eachUnsent = eachEvent + " AND (e.holder = $holder OR e.due <= timestamp()) WITH e ORDER BY e.site, e.id LIMIT $limit"

	readUnsent  = eachUnsent + " RETURN e.body, e.version, coalesce(e.trace, ''), e.due <= timestamp()"
	claimUnsent = eachUnsent + " SET e.holder = $holder, e.due = timestamp() + $hold RETURN e.body, e.version, coalesce(e.trace, '')"
	removeSent  = "UNWIND $ids AS id MATCH (e:Event {site: $site, id: id}) USING INDEX SEEK e:Event(site, id) DELETE e"

	// lockOutbox makes claims and removals take turns. Commits of new events do not wait for it.
	lockOutbox = "MATCH (s:Site {site: $site}) SET s.lock = true REMOVE s.lock"
)

// recording returns the parameters of recordEvent.
func (s *Store) recording(event events.Event) (params, error) {
	body, err := json.Marshal(event)
	return params{"id": event.ID, "body": string(body), "holder": s.holder, "hold": s.hold.Milliseconds()}, err
}

// Unsent implements events.Outbox. It only reads, unless it finds events that are due.
func (s *Store) Unsent(ctx context.Context, limit int) ([]events.Event, error) {
	with := params{"holder": s.holder, "hold": s.hold.Milliseconds(), "limit": limit}
	rows, err := s.query(ctx, readUnsent, with)
	if err == nil && slices.ContainsFunc(rows, func(row *neo4j.Record) bool { return column[bool](row, 3) }) {
		rows, err = s.exclusively(ctx, claimUnsent, with)
	}
	if err != nil {
		return nil, err
	}
	unsent := make([]events.Event, 0, len(rows))
	for _, row := range rows {
		if slices.Contains(row.Values, nil) {
			continue // Another process removed it in the middle of the read.
		}
		var event events.Event
		if err := json.Unmarshal([]byte(column[string](row, 0)), &event); err != nil {
			return nil, err
		}
		event.Trace = column[string](row, 2)
		unsent = append(unsent, event.At(column[int64](row, 1)))
	}
	return unsent, nil
}

// MarkSent implements events.Outbox.
func (s *Store) MarkSent(ctx context.Context, sent []id.ID) error {
	_, err := s.exclusively(ctx, removeSent, params{"ids": sent})
	return err
}

// Depth implements events.Outbox.
func (s *Store) Depth(ctx context.Context) (int, error) {
	rows, err := s.query(ctx, eachEvent+" RETURN count(*)", nil)
	if err != nil {
		return 0, err
	}
	return int(column[int64](rows[0], 0)), nil
}

// Oldest implements events.Outbox.
func (s *Store) Oldest(ctx context.Context) (id.ID, error) {
	rows, err := s.query(ctx, eachEvent+" RETURN coalesce(min(e.id), '')", nil)
	if err != nil {
		return "", err
	}
	return id.ID(column[string](rows[0], 0)), nil
}

// Committed implements events.Outbox.
func (s *Store) Committed() <-chan struct{} { return s.committed }

func (s *Store) exclusively(ctx context.Context, cypher string, with params) (rows []*neo4j.Record, err error) {
	err = s.transact(ctx, callTimeout, func(run statement) (err error) {
		if _, err = run(lockOutbox, nil); err == nil {
			rows, err = run(cypher, with)
		}
		return err
	})
	return rows, err
}
