package neo4j

import (
	"context"
	"maps"
	"slices"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/subgraphs/social"
)

// importChunk bounds a transaction's memory, and how long it keeps its accounts locked.
const importChunk = 2500

const (
	lockAccounts = `
		UNWIND $ids AS id
		MERGE (a:Account {site: $site, id: id}) ON CREATE SET a.followers = 0, a.following = 0, a.version = 0
		SET a.lock = true REMOVE a.lock`

	eachEdge = "UNWIND $edges AS edge WITH edge[0] AS here, edge[1] AS there, edge[2] AS position "
	bothEnds = `
		MATCH (a:Account {site: $site, id: here}) USING INDEX SEEK a:Account(site, id)
		MATCH (b:Account {site: $site, id: there}) USING INDEX SEEK b:Account(site, id)`

	mayFollow = "NOT " + following + " AND NOT " + blocking + " AND NOT " + blockedBy

	// Each of these leaves a row, as a, for every account whose version it raises.
	addFollows    = eachEdge + "WHERE " + mayFollow + createFollows
	createFollows = bothEnds + `
		CALL (here, there) {
			MATCH ()-[r:REQUESTS {site: $site, from: here, to: there}]->() USING INDEX SEEK r:REQUESTS(site, from, to) DELETE r
		}
		CREATE (a)-[:FOLLOWS {site: $site, from: here, to: there, position: position}]->(b)
		WITH b, collect(a) AS followers
		SET b.followers = b.followers + size(followers)
		WITH followers UNWIND followers AS a
		WITH a, count(*) AS added
		SET a.version = a.version + added, a.following = a.following + added`
	addBlocks = eachEdge + "WHERE NOT " + blocking + bothEnds + `
		CREATE (a)-[:BLOCKS {site: $site, from: here, to: there, position: position}]->(b)
		SET a.version = a.version + 1`
	removeFollows = eachEdge + `
		MATCH (a)-[r:FOLLOWS {site: $site, from: here, to: there}]->(b) USING INDEX SEEK r:FOLLOWS(site, from, to)
		DELETE r
		SET a.version = a.version + 1, a.following = a.following - 1, b.followers = b.followers - 1`
	removeBlocks = eachEdge + `
		MATCH (a)-[r:BLOCKS {site: $site, from: here, to: there}]->() USING INDEX SEEK r:BLOCKS(site, from, to)
		DELETE r
		SET a.version = a.version + 1`
)

// Follow implements social.Store.
func (s *Store) Follow(ctx context.Context, edge social.Edge, event events.Event) error {
	return s.addUnlessBlocked(ctx, addFollows, edge, event)
}

func (s *Store) addUnlessBlocked(ctx context.Context, cypher string, edge social.Edge, event events.Event) error {
	var blocked bool
	err := s.write(ctx, edge, func(run statement) error {
		blocked = false
		if changed, err := s.change(run, cypher, edge, event); changed || err != nil {
			return err
		}
		rows, err := run(eachEdge+"RETURN "+blocking+" OR "+blockedBy, params{"edges": tuples(edge)})
		blocked = err == nil && column[bool](rows[0], 0)
		return err
	})
	if err == nil && blocked {
		return social.ErrBlocked
	}
	return err
}

// Unfollow implements social.Store.
func (s *Store) Unfollow(ctx context.Context, edge social.Edge, event events.Event) error {
	return s.remove(ctx, removeFollows, edge, event)
}

// Block implements social.Store.
func (s *Store) Block(ctx context.Context, edge social.Edge, caused social.BlockEvents) error {
	return s.write(ctx, edge, func(run statement) error {
		if changed, err := s.change(run, addBlocks, edge, caused.Blocked); !changed {
			return err
		}
		back := social.Edge{From: edge.To, To: edge.From}
		if _, err := run(removeRequests, params{"edges": tuples(edge, back)}); err != nil {
			return err
		}
		if _, err := s.change(run, removeFollows, edge, caused.FollowEnded); err != nil {
			return err
		}
		_, err := s.change(run, removeFollows, back, caused.FollowerEnded)
		return err
	})
}

// Unblock implements social.Store.
func (s *Store) Unblock(ctx context.Context, edge social.Edge, event events.Event) error {
	return s.remove(ctx, removeBlocks, edge, event)
}

// Import implements social.Store. It commits in chunks, and counts those that precede a failure.
func (s *Store) Import(ctx context.Context, edges []social.Edge) (total int, err error) {
	for chunk := range slices.Chunk(edges, importChunk) {
		var added int64
		err := s.transact(ctx, bulkTimeout, func(run statement) error {
			if err := lock(run, ends(chunk...)); err != nil {
				return err
			}
			rows, err := run(addFollows+" RETURN sum(added)", params{"edges": tuples(chunk...)})
			if err == nil {
				added = column[int64](rows[0], 0)
			}
			return err
		})
		if err != nil {
			return total, err
		}
		total += int(added)
	}
	return total, nil
}

func (s *Store) remove(ctx context.Context, cypher string, edge social.Edge, event events.Event) error {
	return s.write(ctx, edge, func(run statement) error {
		_, err := s.change(run, cypher, edge, event)
		return err
	})
}

// write commits work on an edge.
func (s *Store) write(ctx context.Context, edge social.Edge, work func(statement) error) error {
	return s.commit(ctx, ends(edge), work)
}

// commit does work with the accounts locked, and then wakes the relay.
func (s *Store) commit(ctx context.Context, accounts []id.ID, work func(statement) error) error {
	err := s.transact(ctx, callTimeout, func(run statement) error {
		if err := lock(run, accounts); err != nil {
			return err
		}
		return work(run)
	})
	if err == nil {
		s.committed.Ring()
	}
	return err
}

// change applies a statement to an edge.
func (s *Store) change(run statement, cypher string, edge social.Edge, event events.Event) (changed bool, err error) {
	return s.apply(run, cypher, params{"edges": tuples(edge)}, event)
}

// apply runs a statement, and records the event if it did anything.
func (s *Store) apply(run statement, cypher string, with params, event events.Event) (changed bool, err error) {
	all, err := s.recording(event)
	if err != nil {
		return false, err
	}
	maps.Copy(all, with)
	rows, err := run(cypher+recordEvent+" RETURN true", all)
	return len(rows) > 0, err
}

// lock takes the accounts in the order of their IDs, so that writers cannot deadlock on them.
func lock(run statement, accounts []id.ID) error {
	_, err := run(lockAccounts, params{"ids": slices.Compact(slices.Sorted(slices.Values(accounts)))})
	return err
}

func ends(edges ...social.Edge) []id.ID {
	accounts := make([]id.ID, 0, 2*len(edges))
	for _, edge := range edges {
		accounts = append(accounts, edge.From, edge.To)
	}
	return accounts
}

// tuples returns edges as eachEdge takes them. It drops repeats, since a statement checks all its
// edges before it adds any.
func tuples(edges ...social.Edge) [][]string {
	all, seen := make([][]string, 0, len(edges)), make(map[[2]id.ID]bool, len(edges))
	for _, edge := range edges {
		if ends := [2]id.ID{edge.From, edge.To}; !seen[ends] {
			seen[ends] = true
			all = append(all, []string{string(edge.From), string(edge.To), edge.Position})
		}
	}
	return all
}
