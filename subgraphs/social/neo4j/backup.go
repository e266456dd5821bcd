package neo4j

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"tidings/internal/backup"
	"tidings/internal/events"
	"tidings/internal/id"
)

const backupPage = 1000

// Backup implements backup.Store. Edges are loaded as they are written, which keeps the counts and the rules between them.
func (s *Store) Backup() backup.Part {
	edges := func(kind backup.Kind[backup.Edge], label, add string) backup.AnyTable {
		return table(s, kind, shape[backup.Edge]{
			scan: scanEdges(label, "r.position"), load: add,
			read: readEdge,
			write: func(e backup.Edge) ([]any, []id.ID) {
				return []any{e.FromID, e.ToID, e.Position}, []id.ID{e.FromID, e.ToID}
			},
		})
	}
	return backup.Part{
		Archived: []string{"Event", "BLOCKS", "REQUESTS", "FOLLOWS", "DISMISSES", "MUTES", "Term", "HAS_TERM", "List", "Member", "Account"},
		LeftOut:  []string{"Site", "Ranking", "Round", "Chunk"},
		Tables: []backup.AnyTable{
			table(s, backup.SocialOutbox, outboxShape()),
			edges(backup.Blocks, "BLOCKS", addBlocks), edges(backup.FollowRequests, "REQUESTS", addRequests),
			edges(backup.Follows, "FOLLOWS", addFollows), edges(backup.Dismissals, "DISMISSES", addDismissals),
			table(s, backup.Mutes, muteShape()), table(s, backup.Terms, termShape()),
			table(s, backup.Lists, listShape()), table(s, backup.ListMembers, memberShape()), table(s, backup.GraphVersions, versionShape()),
		},
	}
}

// shape is how records of one type are kept.
type shape[R any] struct {
	// scan returns $limit rows in the order of their first two columns, from past $first and $second.
	scan string
	read func(*neo4j.Record) (R, error)
	// load takes $edges, which is a list of values for each record. write gives those, and the accounts that must exist.
	load  string
	write func(R) ([]any, []id.ID)
}

func table[R any](s *Store, kind backup.Kind[R], of shape[R]) backup.Table[R] {
	dump := func(ctx context.Context, emit func(R) error) error {
		for after := (params{"first": "", "second": "", "limit": backupPage}); ; {
			rows, err := s.bulk(ctx, of.scan, after)
			if len(rows) == 0 {
				return err
			}
			for _, row := range rows {
				if slices.Contains(row.Values, nil) {
					continue // It was removed in the middle of the read.
				}
				record, err := of.read(row)
				if err == nil {
					err = emit(record)
				}
				if err != nil {
					return err
				}
				after["first"], after["second"] = row.Values[0], row.Values[1]
			}
		}
	}
	load := func(ctx context.Context, records []R) error {
		var rows [][]any
		var accounts []id.ID
		for _, record := range records {
			row, needed := of.write(record)
			rows, accounts = append(rows, row), append(accounts, needed...)
		}
		return s.transact(ctx, bulkTimeout, func(run statement) error {
			err := lock(run, id.Unique(accounts))
			if err == nil {
				_, err = run(of.load, params{"edges": rows})
			}
			return err
		})
	}
	return backup.Table[R]{Kind: kind, Dump: dump, Load: load}
}

func idAt(row *neo4j.Record, index int) id.ID { return id.ID(column[string](row, index)) }

func scanEdges(label, more string) string {
	return fmt.Sprintf(`
		MATCH ()-[r:%[1]s {site: $site}]->() USING INDEX SEEK r:%[1]s(site, from, to)
		WHERE r.from >= $first AND r.to IS NOT NULL AND (r.from > $first OR r.to > $second)
		RETURN r.from, r.to, %[2]s ORDER BY r.site, r.from, r.to LIMIT $limit`, label, more)
}

func readEdge(row *neo4j.Record) (backup.Edge, error) {
	return backup.Edge{FromID: idAt(row, 0), ToID: idAt(row, 1), Position: column[string](row, 2)}, nil
}

func outboxShape() shape[events.Event] {
	return shape[events.Event]{
		scan: eachEvent + " AND e.id > $first RETURN e.id, e.body, e.version ORDER BY e.site, e.id LIMIT $limit",
		read: func(row *neo4j.Record) (event events.Event, err error) {
			err = json.Unmarshal([]byte(column[string](row, 1)), &event)
			return event.At(column[int64](row, 2)), err
		},
		load: "UNWIND $edges AS row MERGE (e:Event {site: $site, id: row[0]}) SET e.body = row[1], e.version = row[2], e.holder = '', e.due = 0",
		write: func(event events.Event) ([]any, []id.ID) {
			body, _ := json.Marshal(event) // It has just been decoded.
			return []any{event.ID, string(body), event.Version}, nil
		},
	}
}

func muteShape() shape[backup.Mute] {
	return shape[backup.Mute]{
		scan: scanEdges("MUTES", "r.position, r.endsAt, r.repostsOnly"),
		read: func(row *neo4j.Record) (backup.Mute, error) {
			edge, err := readEdge(row)
			return backup.Mute{Edge: edge, EndsAt: backup.End(column[int64](row, 3)), RepostsOnly: column[bool](row, 4)}, err
		},
		load: "UNWIND $edges AS row WITH row, row[0] AS here, row[1] AS there" + bothEnds + `
			MERGE (a)-[m:MUTES]->(b)
			SET m.site = $site, m.from = here, m.to = there, m.position = row[2], m.endsAt = row[3], m.repostsOnly = row[4]`,
		write: func(m backup.Mute) ([]any, []id.ID) {
			return []any{m.FromID, m.ToID, m.Position, int64(m.EndsAt), m.RepostsOnly}, []id.ID{m.FromID, m.ToID}
		},
	}
}

func termShape() shape[backup.Term] {
	return shape[backup.Term]{
		scan: `
			MATCH (a:Account {site: $site}) USING INDEX SEEK a:Account(site, id) WHERE a.id >= $first
			MATCH (a)-[:HAS_TERM]->(t) WITH a, t, t.kind + ' ' + t.key AS name WHERE a.id > $first OR name > $second
			RETURN a.id, name, t.kind, t.key, t.text, t.endsAt, t.position ORDER BY a.site, a.id, name LIMIT $limit`,
		read: func(row *neo4j.Record) (backup.Term, error) {
			return backup.Term{
				AccountID: idAt(row, 0), Kind: column[string](row, 2), Key: column[string](row, 3), Text: column[string](row, 4),
				EndsAt: backup.End(column[int64](row, 5)), Position: column[string](row, 6),
			}, nil
		},
		load: `
			UNWIND $edges AS row WITH row[0] AS id, collect(row) AS given
			MATCH (a:Account {site: $site, id: id}) USING INDEX SEEK a:Account(site, id)
			WITH a, given, COLLECT { MATCH (a)-[:HAS_TERM]->(t) RETURN t.kind + ' ' + t.key } AS held
			UNWIND [row IN given WHERE NOT (row[1] + ' ' + row[2]) IN held] AS row
			CREATE (a)-[:HAS_TERM]->(:Term {site: $site, kind: row[1], key: row[2], text: row[3], endsAt: row[4], position: row[5]})`,
		write: func(t backup.Term) ([]any, []id.ID) {
			return []any{t.AccountID, t.Kind, t.Key, t.Text, int64(t.EndsAt), t.Position}, []id.ID{t.AccountID}
		},
	}
}

func listShape() shape[backup.List] {
	return shape[backup.List]{
		scan: `
			MATCH (l:List {site: $site}) USING INDEX SEEK l:List(site, id) WHERE l.id > $first
			RETURN l.id, l.owner, l.name, l.key ORDER BY l.site, l.id LIMIT $limit`,
		read: func(row *neo4j.Record) (backup.List, error) {
			return backup.List{ID: idAt(row, 0), OwnerID: idAt(row, 1), Name: column[string](row, 2), IdempotencyKey: column[string](row, 3)}, nil
		},
		load: `
			UNWIND $edges AS row WITH row WHERE NOT EXISTS { MATCH (l:List {site: $site, id: row[0]}) USING INDEX SEEK l:List(site, id) }
			CREATE (:List {site: $site, id: row[0], owner: row[1], name: row[2], key: row[3]})`,
		write: func(l backup.List) ([]any, []id.ID) { return []any{l.ID, l.OwnerID, l.Name, l.IdempotencyKey}, nil },
	}
}

func memberShape() shape[backup.ListMember] {
	return shape[backup.ListMember]{
		scan: `
			MATCH (m:Member {site: $site}) USING INDEX SEEK m:Member(site, account, list)
			WHERE m.account >= $first AND m.list IS NOT NULL AND (m.account > $first OR m.list > $second)
			RETURN m.account, m.list, m.owner, m.position ORDER BY m.site, m.account, m.list LIMIT $limit`,
		read: func(row *neo4j.Record) (backup.ListMember, error) {
			return backup.ListMember{AccountID: idAt(row, 0), ListID: idAt(row, 1), OwnerID: idAt(row, 2), Position: column[string](row, 3)}, nil
		},
		load: `
			UNWIND $edges AS row MATCH (l:List {site: $site, id: row[1]}) USING INDEX SEEK l:List(site, id)
			WITH row WHERE NOT EXISTS { MATCH (m:Member {site: $site, account: row[0], list: row[1]}) USING INDEX SEEK m:Member(site, account, list) }
			CREATE (:Member {site: $site, account: row[0], list: row[1], owner: row[2], position: row[3]})`,
		write: func(m backup.ListMember) ([]any, []id.ID) {
			return []any{m.AccountID, m.ListID, m.OwnerID, m.Position}, nil
		},
	}
}

func versionShape() shape[backup.GraphVersion] {
	return shape[backup.GraphVersion]{
		scan: `
			MATCH (a:Account {site: $site}) USING INDEX SEEK a:Account(site, id) WHERE a.id > $first AND a.version > 0
			RETURN a.id, a.version ORDER BY a.site, a.id LIMIT $limit`,
		read: func(row *neo4j.Record) (backup.GraphVersion, error) {
			return backup.GraphVersion{AccountID: idAt(row, 0), Version: column[int64](row, 1)}, nil
		},
		load: "UNWIND $edges AS row MATCH (a:Account {site: $site, id: row[0]}) USING INDEX SEEK a:Account(site, id) SET a.version = row[1]",
		write: func(v backup.GraphVersion) ([]any, []id.ID) {
			return []any{v.AccountID, v.Version}, []id.ID{v.AccountID}
		},
	}
}
