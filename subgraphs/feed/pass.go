package feed

import (
	"context"
	"fmt"
	"slices"
	"time"

	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/page"
)

// retryWindow is how far back a first page looks. It knows of no ranking and no serving since, so
// the retry of a request whose answer was lost gets that answer.
const retryWindow = 10 * time.Second

// pass is one reading of a ranking, with what had been served by some moment moved to the end. Neither
// changes afterwards and cursors name both, so any process puts the pass in the same order.
type pass struct {
	*Ranking
	asOf   time.Time
	served map[id.ID]time.Time // Up to now.
}

// placeLayout holds a ranking's Made and the pass's asOf, in milliseconds, and a place in the pass.
const placeLayout = "%x.%x.%03x"

func (s *Service) passOver(ctx context.Context, r *Ranking, asOf time.Time) (*pass, error) {
	served, err := s.deps.Store.Served(ctx, r.ReaderID, pickedPosts(r.Picks))
	return &pass{r, asOf, served}, err
}

// beginPass takes the reader's newest ranking, topped up if it is not fresh. If it is stale or has nothing new, it takes a starter.
func (s *Service) beginPass(ctx context.Context, v *view) (*pass, error) {
	asOf := s.deps.Now().Add(-retryWindow).Truncate(time.Millisecond)
	r, err := s.deps.Store.Ranking(ctx, v.UserID, asOf)
	if err != nil {
		return nil, err
	}
	if r == nil {
		return s.starter(ctx, v, asOf)
	}
	p, err := s.passOver(ctx, r, asOf)
	switch age := asOf.Sub(r.Made); {
	case err != nil || age < rankingRest:
		return p, err
	case !r.Starter && age < rankingShelfLife && slices.ContainsFunc(r.Picks, p.unseen):
		return s.topUp(ctx, v, p)
	default:
		return s.starter(ctx, v, asOf)
	}
}

// resumePass returns the pass that a position is in, or nil if its ranking has expired.
func (s *Service) resumePass(ctx context.Context, reader id.ID, position string) (*pass, error) {
	var made, asOf, place int64
	if _, err := fmt.Sscanf(position, "%x.%x.%x", &made, &asOf, &place); err != nil || position != fmt.Sprintf(placeLayout, made, asOf, place) {
		return nil, fault.Invalid("after", "after is not a cursor of this list")
	}
	r, err := s.deps.Store.Ranking(ctx, reader, time.UnixMilli(made))
	if r == nil || r.Made.UnixMilli() != made || s.deps.Now().Sub(r.Made) > rankingLife {
		return nil, err
	}
	return s.passOver(ctx, r, time.UnixMilli(asOf))
}

func (p *pass) unseen(pick Pick) bool {
	at, served := p.served[pick.PostID]
	return !served || at.After(p.asOf)
}

// entries is the pass as a page.Source.
func (p *pass) entries(_ context.Context, queries []page.Query) ([][]page.Entry, error) {
	var entries []page.Entry
	for part, unseen := range []bool{true, false} {
		for _, pick := range p.Picks {
			position := fmt.Sprintf(placeLayout, p.Made.UnixMilli(), p.asOf.UnixMilli(), part*rankingLength+pick.Rank)
			if p.unseen(pick) == unseen && position > queries[0].After && len(entries) < queries[0].Limit {
				entries = append(entries, page.Entry{Position: position, ID: pick.PostID})
			}
		}
	}
	return [][]page.Entry{entries}, nil
}
