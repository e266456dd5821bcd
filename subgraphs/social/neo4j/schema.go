package neo4j

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
)

// format is the version of the data model, which each site records. Additions to it, which need
// no data to be rewritten, do not raise it.
const format = 1

// rule is a CONSTRAINT or an INDEX.
type rule struct{ kind, name, definition string }

// Relationships repeat the IDs of their ends so that an index can find or page them, however many
// either end has. The indexes of lists hold all that a page returns. It is the locks on accounts that
// keep edges unique: a constraint would add several locks of its own to each edge of an import.
func schema() []rule {
	return append([]rule{
		{"CONSTRAINT", "tidings_site", "FOR (s:Site) REQUIRE s.site IS UNIQUE"},
		{"CONSTRAINT", "tidings_account", "FOR (a:Account) REQUIRE (a.site, a.id) IS UNIQUE"},
		{"CONSTRAINT", "tidings_event", "FOR (e:Event) REQUIRE (e.site, e.id) IS UNIQUE"},
		{"INDEX", "tidings_follow", "FOR ()-[r:FOLLOWS]-() ON (r.site, r.from, r.to)"},
		{"INDEX", "tidings_block", "FOR ()-[r:BLOCKS]-() ON (r.site, r.from, r.to)"},
		{"INDEX", "tidings_most_followed", "FOR (a:Account) ON (a.site, a.followers, a.id)"},
		{"INDEX", "tidings_followers", "FOR ()-[r:FOLLOWS]-() ON (r.site, r.to, r.position, r.from)"},
		{"INDEX", "tidings_following", "FOR ()-[r:FOLLOWS]-() ON (r.site, r.from, r.position, r.to)"},
		{"INDEX", "tidings_blocked", "FOR ()-[r:BLOCKS]-() ON (r.site, r.from, r.position, r.to)"},
		{"INDEX", "tidings_request", "FOR ()-[r:REQUESTS]-() ON (r.site, r.from, r.to)"},
		{"INDEX", "tidings_requests", "FOR ()-[r:REQUESTS]-() ON (r.site, r.to, r.position, r.from)"},
		{"INDEX", "tidings_sent_requests", "FOR ()-[r:REQUESTS]-() ON (r.site, r.from, r.position, r.to)"},
		{"INDEX", "tidings_mute", "FOR ()-[r:MUTES]-() ON (r.site, r.from, r.to)"},
		{"INDEX", "tidings_muted", "FOR ()-[r:MUTES]-() ON (r.site, r.from, r.position, r.to)"},
		{"INDEX", "tidings_dismissal", "FOR ()-[r:DISMISSES]-() ON (r.site, r.from, r.to)"},
		{"INDEX", "tidings_dismissed", "FOR ()-[r:DISMISSES]-() ON (r.site, r.from, r.position, r.to)"},
		{"CONSTRAINT", "tidings_ranking", "FOR (k:Ranking) REQUIRE (k.site, k.account) IS UNIQUE"},
		{"CONSTRAINT", "tidings_round", "FOR (r:Round) REQUIRE r.site IS UNIQUE"},
		{"INDEX", "tidings_chunk", "FOR (c:Chunk) ON (c.site, c.number)"},
	}, listRules()...)
}

func (s *Store) setUp(ctx context.Context, rules []rule) error {
	// The format comes first, so that a later release's schema is left as it is.
	rows, err := s.client.query(ctx, bulkTimeout, "MATCH (s:Site {site: $site}) RETURN s.format", nil)
	if err != nil {
		return err
	}
	if len(rows) > 0 && column[int64](rows[0], 0) != format {
		return fmt.Errorf("the site's graph in Neo4j has format %d, and this release reads format %d", column[int64](rows[0], 0), format)
	}
	// A site that an earlier release made lacks the newer rules.
	if err := s.install(ctx, rules); err != nil {
		return err
	}
	_, err = s.client.query(ctx, bulkTimeout, "MERGE (s:Site {site: $site}) ON CREATE SET s.format = $format", params{"format": format})
	return err
}

// install creates the rules that are missing, and waits until queries can use them.
func (s *Store) install(ctx context.Context, rules []rule) error {
	// Listing first spares a busy database the schema locks.
	listings := map[string]string{"CONSTRAINT": "SHOW CONSTRAINTS YIELD name", "INDEX": "SHOW INDEXES YIELD name"}
	present := map[string][]string{}
	for kind, listing := range listings {
		rows, err := s.client.query(ctx, bulkTimeout, listing, nil)
		if err != nil {
			return err
		}
		for _, row := range rows {
			present[kind] = append(present[kind], column[string](row, 0))
		}
	}
	var names []string
	for _, r := range rules {
		names = append(names, r.name)
		if !slices.Contains(present[r.kind], r.name) {
			if err := s.create(ctx, r); err != nil {
				return err
			}
		}
	}
	_, err := s.client.query(ctx, bulkTimeout, "UNWIND $names AS name CALL db.awaitIndex(name) RETURN count(*)", params{"names": names})
	return err
}

// create tries again after a failure, because IF NOT EXISTS does not cover a rule that another
// process is still creating.
func (s *Store) create(ctx context.Context, r rule) error {
	_, err := backoff.Retry(ctx, func() ([]*neo4j.Record, error) {
		return s.client.query(ctx, bulkTimeout, "CREATE "+r.kind+" "+r.name+" IF NOT EXISTS "+r.definition, nil)
	}, backoff.WithMaxElapsedTime(30*time.Second))
	return err
}
