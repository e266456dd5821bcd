package neo4j

import (
	"context"
	"maps"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/subgraphs/social"
)

// Lists and their members are nodes that no relationship joins to an account, whose relationships
// are all edges of the graph. The lock on the owner's account keeps them unique and within their limits.
func listRules() []rule {
	return []rule{
		{"INDEX", "tidings_list", "FOR (l:List) ON (l.site, l.id)"},
		{"INDEX", "tidings_owned_lists", "FOR (l:List) ON (l.site, l.owner, l.id)"},
		{"INDEX", "tidings_member", "FOR (m:Member) ON (m.site, m.account, m.list)"},
		{"INDEX", "tidings_members", "FOR (m:Member) ON (m.site, m.list, m.position, m.account)"},
		{"INDEX", "tidings_listed", "FOR (m:Member) ON (m.site, m.owner, m.account)"},
	}
}

const (
	theList   = "MATCH (l:List {site: $site, owner: $owner, id: $list}) USING INDEX SEEK l:List(site, owner, id) "
	eachOwned = "MATCH (l:List {site: $site, owner: $owner}) USING INDEX SEEK l:List(site, owner, id) WHERE l.id IS NOT NULL "
	theMember = "MATCH (m:Member {site: $site, account: $account, list: $list}) USING INDEX SEEK m:Member(site, account, list) "
	// eachMember follows a clause that has named a list's ID as list.
	eachMember = `
		MATCH (m:Member {site: $site, list: list}) USING INDEX SEEK m:Member(site, list, position, account)
		WHERE m.position IS NOT NULL AND m.account IS NOT NULL `
	removeList = "WITH l, l.id AS list CALL (list) {" + eachMember + "DELETE m } DELETE l"

	readOwnedLists = `
		UNWIND $lists AS list
		CALL (list) {
			MATCH (l:List {site: $site, owner: list.owner}) USING INDEX SEEK l:List(site, owner, id) WHERE l.id < list.after
			RETURN l.id AS id ORDER BY id DESC LIMIT $limit
		}
		RETURN list.index, id AS position, id`
	readMembers = `
		UNWIND $lists AS list
		CALL (list) {
			MATCH (m:Member {site: $site, list: list.owner}) USING INDEX SEEK m:Member(site, list, position, account)
			WHERE m.position < list.after AND m.account IS NOT NULL
			RETURN m.position AS position, m.account AS member ORDER BY m.site DESC, m.list DESC, m.position DESC LIMIT $limit
		}
		RETURN list.index, position, member`
)

// writeList commits work with the owner's account locked.
func (s *Store) writeList(ctx context.Context, owner id.ID, work func(statement) error) error {
	return s.write(ctx, social.Edge{From: owner, To: owner}, work)
}

// changeList runs a statement, and records the event if that leaves a row. Lists have no version.
func (s *Store) changeList(run statement, cypher string, with params, event events.Event) error {
	all, err := s.recording(event)
	if err != nil {
		return err
	}
	maps.Copy(all, with)
	_, err = run(cypher+" WITH {version: 0} AS a"+recordEvent, all)
	return err
}

// CreateList implements social.ListStore.
func (s *Store) CreateList(ctx context.Context, list social.List, key string, most int, event events.Event) (stored id.ID, err error) {
	with := params{"owner": list.OwnerID, "list": list.ID, "name": list.Name, "key": key}
	err = s.writeList(ctx, list.OwnerID, func(run statement) error {
		rows, err := run(eachOwned+"RETURN count(*), min(CASE WHEN l.id = $list OR $key <> '' AND l.key = $key THEN l.id END)", with)
		if err != nil {
			return err
		}
		if stored = id.ID(column[string](rows[0], 1)); stored != "" || column[int64](rows[0], 0) >= int64(most) {
			return nil
		}
		stored = list.ID
		return s.changeList(run, "CREATE (:List {site: $site, id: $list, owner: $owner, name: $name, key: $key})", with, event)
	})
	if err == nil && stored == "" {
		err = social.ErrNoRoom
	}
	return stored, err
}

// RenameList implements social.ListStore.
func (s *Store) RenameList(ctx context.Context, list social.List, event events.Event) error {
	return s.writeList(ctx, list.OwnerID, func(run statement) error {
		return s.changeList(run, theList+"WHERE l.name <> $name SET l.name = $name", params{"owner": list.OwnerID, "list": list.ID, "name": list.Name}, event)
	})
}

// DeleteList implements social.ListStore.
func (s *Store) DeleteList(ctx context.Context, owner, list id.ID, event events.Event) error {
	return s.writeList(ctx, owner, func(run statement) error {
		return s.changeList(run, theList+removeList, params{"owner": owner, "list": list}, event)
	})
}

// AddMember implements social.ListStore.
func (s *Store) AddMember(ctx context.Context, m social.Member, most int, event events.Event) error {
	with, full := params{"owner": m.Owner, "list": m.List, "account": m.Account, "position": m.Position}, false
	err := s.writeList(ctx, m.Owner, func(run statement) error {
		rows, err := run(theList+"WHERE NOT EXISTS {"+theMember+"} WITH l.id AS list RETURN COUNT {"+eachMember+"}", with)
		if full = len(rows) > 0 && column[int64](rows[0], 0) >= int64(most); full || len(rows) == 0 {
			return err
		}
		return s.changeList(run, "CREATE (:Member {site: $site, list: $list, owner: $owner, account: $account, position: $position})", with, event)
	})
	if err == nil && full {
		return social.ErrNoRoom
	}
	return err
}

// RemoveMember implements social.ListStore.
func (s *Store) RemoveMember(ctx context.Context, m social.Member, event events.Event) error {
	return s.writeList(ctx, m.Owner, func(run statement) error {
		return s.changeList(run, theList+theMember+"DELETE m", params{"owner": m.Owner, "list": m.List, "account": m.Account}, event)
	})
}

// EraseFromLists implements social.ListStore.
func (s *Store) EraseFromLists(ctx context.Context, account id.ID, limit int) (found bool, err error) {
	err = s.transact(ctx, bulkTimeout, func(run statement) error {
		for _, remove := range []string{eachOwned + "WITH l LIMIT 1 " + removeList, `
			MATCH (m:Member {site: $site, account: $owner}) USING INDEX SEEK m:Member(site, account, list) WHERE m.list IS NOT NULL
			WITH m LIMIT $limit DELETE m`,
		} {
			rows, err := run(remove+" RETURN count(*)", params{"owner": account, "limit": limit})
			if err != nil {
				return err
			}
			found = found || column[int64](rows[0], 0) > 0
		}
		return nil
	})
	return found, err
}

// Lists implements social.ListStore.
func (s *Store) Lists(ctx context.Context, ids []id.ID) (map[id.ID]*social.List, error) {
	rows, err := s.query(ctx, "UNWIND $ids AS id MATCH (l:List {site: $site, id: id}) USING INDEX SEEK l:List(site, id) RETURN id, l.owner, l.name", params{"ids": ids})
	lists := make(map[id.ID]*social.List, len(rows))
	for _, row := range rows {
		list := &social.List{ID: id.ID(column[string](row, 0)), OwnerID: id.ID(column[string](row, 1)), Name: column[string](row, 2)}
		lists[list.ID] = list
	}
	return lists, err
}

// MemberCounts implements social.ListStore.
func (s *Store) MemberCounts(ctx context.Context, lists []id.ID) (map[id.ID]int, error) {
	rows, err := s.query(ctx, "UNWIND $lists AS list RETURN list, COUNT {"+eachMember+"}", params{"lists": lists})
	counts := make(map[id.ID]int, len(rows))
	for _, row := range rows {
		counts[id.ID(column[string](row, 0))] = int(column[int64](row, 1))
	}
	return counts, err
}

// Memberships implements social.ListStore.
func (s *Store) Memberships(ctx context.Context, account id.ID, lists []id.ID) ([]id.ID, error) {
	rows, err := s.query(ctx, `
		UNWIND $lists AS list
		MATCH (m:Member {site: $site, account: $account, list: list}) USING INDEX SEEK m:Member(site, account, list)
		RETURN list`, params{"account": account, "lists": lists})
	holding := make([]id.ID, len(rows))
	for i, row := range rows {
		holding[i] = id.ID(column[string](row, 0))
	}
	return holding, err
}

// ListsHolding implements social.ListStore.
func (s *Store) ListsHolding(ctx context.Context, owner id.ID, accounts []id.ID) (map[id.ID][]id.ID, error) {
	rows, err := s.query(ctx, `
		UNWIND $accounts AS account
		MATCH (m:Member {site: $site, owner: $owner, account: account}) USING INDEX SEEK m:Member(site, owner, account)
		RETURN account, m.list ORDER BY m.list DESC`, params{"owner": owner, "accounts": accounts})
	holding := map[id.ID][]id.ID{}
	for _, row := range rows {
		account := id.ID(column[string](row, 0))
		holding[account] = append(holding[account], id.ID(column[string](row, 1)))
	}
	return holding, err
}

// OwnedLists implements social.ListStore.
func (s *Store) OwnedLists(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	return s.lists(ctx, readOwnedLists, queries)
}

// Members implements social.ListStore.
func (s *Store) Members(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	return s.lists(ctx, readMembers, queries)
}
