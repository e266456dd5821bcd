package feed

import (
	"context"
	"time"

	"tidings/internal/archive"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
)

// RankingFormat is stored with each ranking. Stores overlook those of another, which are made again.
const RankingFormat = 1

const (
	rankingLength = 200
	// A ranking is fresh for rankingRest, can start a pass for rankingShelfLife, and can be paged for rankingLife.
	rankingRest      = time.Minute
	rankingShelfLife = 12 * time.Hour
	rankingLife      = 24 * time.Hour
	rankingsKept     = 5
	// rankingRenewal is the age at which a ranking is replaced unasked, while its reader has servings.
	rankingRenewal = 6 * time.Hour
	renewalBatch   = 200
	// servedLife is how long it is remembered that a reader has been served a post.
	servedLife = 3 * 24 * time.Hour
)

// RankingStore is the part of a Store that keeps the "for you" feed. Its times are to the millisecond.
type RankingStore interface {
	// SaveRanking adds a ranking, unless its reader has one made at that time, and drops all but their newest few.
	SaveRanking(ctx context.Context, ranking *Ranking, keep int) error
	// Ranking returns the reader's newest that was made at or before a time, or nil.
	Ranking(ctx context.Context, reader id.ID, upTo time.Time) (*Ranking, error)
	// UnaskedRankings returns some that were made before a time and have no Asked, without their picks.
	UnaskedRankings(ctx context.Context, before time.Time, limit int) ([]*Ranking, error)
	// AskRanking sets a ranking's Asked and commits the event, unless Asked has changed since it was read.
	AskRanking(ctx context.Context, ranking *Ranking, at time.Time, event events.Event) error

	// RecordServed records that a reader has been served some posts. Each keeps its first time.
	RecordServed(ctx context.Context, reader id.ID, at time.Time, picks []Pick) error
	// Served returns when the reader was served each of the posts, if they were.
	Served(ctx context.Context, reader id.ID, posts []id.ID) (map[id.ID]time.Time, error)
	// ServedTo returns what the query's owner has been served, by rising post ID, which is the position.
	ServedTo(ctx context.Context, query page.Query) ([]Serving, error)

	// TrimRankings drops the rankings that were made before one time, and what was served before another.
	TrimRankings(ctx context.Context, made, served time.Time) error
	// EraseRankings removes an account's rankings and what it was served. From those of other
	// readers it removes what has the account as its author or subject.
	EraseRankings(ctx context.Context, account id.ID) error
}

// Ranking is one reader's "for you" feed, frozen. The site's own is its popular posts.
type Ranking struct {
	ReaderID id.ID
	Made     time.Time // It tells a reader's rankings apart.
	Starter  bool      // A request made it, to stand in until a worker has made one.
	Asked    time.Time // When a successor was last asked for, if one has been.
	Picks    []Pick
}

// Pick is a post in a Ranking. Its JSON is a stored form.
type Pick struct {
	Rank     int        `json:"rank"` // It outlasts the erasure of other picks, which an index would not.
	PostID   id.ID      `json:"post"`
	AuthorID id.ID      `json:"author"`
	Reason   ReasonKind `json:"reason"`
	// Subject is the account or the hashtag's channel that the reason is about, unless that is the author.
	Subject id.ID `json:"subject,omitempty"`
}

// Serving is the first time that a reader was served a post.
type Serving struct {
	PostID id.ID     `json:"postId"`
	At     time.Time `json:"servedAt"`
}

func pickedPosts(picks []Pick) []id.ID { return id.Each(picks, func(p Pick) id.ID { return p.PostID }) }

// sweepRankings drops what has expired, and asks for the successors of old rankings, so that one is
// waiting for a reader who comes back.
func (s *Service) sweepRankings(ctx context.Context) error {
	now := s.deps.Now()
	if err := s.deps.Store.TrimRankings(ctx, now.Add(-rankingLife), now.Add(-servedLife)); err != nil {
		return err
	}
	for {
		old, err := s.deps.Store.UnaskedRankings(ctx, now.Add(-rankingRenewal), renewalBatch)
		if len(old) == 0 {
			return err
		}
		for _, r := range old {
			if err := s.deps.Store.AskRanking(ctx, r, now, events.New(s.deps.IDs, events.RankingDue{UserID: r.ReaderID, Renewal: true})); err != nil {
				return err
			}
		}
	}
}

func (s *Service) servings(ctx context.Context, reader id.ID) archive.Reader[Serving] {
	return func(after string) (_ []Serving, next string, _ error) {
		servings, err := s.deps.Store.ServedTo(ctx, page.Query{Owner: reader, After: after, Limit: page.MaxSize})
		if len(servings) > 0 {
			next = string(servings[len(servings)-1].PostID)
		}
		return servings, next, err
	}
}
