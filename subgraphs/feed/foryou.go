package feed

import (
	"context"
	"errors"
	"slices"

	"tidings/internal/auth"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
)

// RankedCursors is the kind of list that the "for you" feed is.
const RankedCursors page.List = "you"

// RankedItem is a post in the "for you" feed.
type RankedItem struct {
	ID     id.ID
	Post   *Post
	Reason *Reason
}

// RankedPage is a page of the "for you" feed.
type RankedPage struct {
	page.Page[*RankedItem]
	Restarted bool // The cursor's ranking has expired, and this is the first page of another.
}

// ForYou returns a page of one of the viewer's stored rankings, as it now stands for them. It notes
// what it has served, and may ask the workers for the next ranking.
func (s *Service) ForYou(ctx context.Context, viewer auth.Viewer, request page.Request) (*RankedPage, error) {
	v, err := s.view(ctx, viewer, Name{})
	if err != nil {
		return nil, err
	}
	var p *pass
	if request.After != "" {
		if p, err = s.resumePass(ctx, v.UserID, request.After); err != nil {
			return nil, err
		}
	}
	found := new(RankedPage)
	if p == nil {
		if p, err = s.beginPass(ctx, v); err != nil {
			return nil, err
		}
		found.Restarted, request.After = request.After != "", ""
	}
	found.Page, err = page.Fill(ctx, v.UserID, request, p.entries, page.ByID(func(ctx context.Context, posts []id.ID) (map[id.ID]*RankedItem, error) {
		return s.rankedItems(ctx, v, p, posts)
	}))
	if err != nil {
		return nil, err
	}
	posts := make(map[id.ID]judged, len(found.Items))
	for _, item := range found.Nodes() {
		posts[item.Post.ID] = judged{Post: item.Post, verdict: shown}
	}
	if _, err := s.present(ctx, viewer, posts, shown); err != nil {
		return nil, err
	}
	err = s.recordServed(ctx, p, posts)
	// The pages between ask for none, or a long pass would push its own ranking out.
	if request.After == "" || !found.Info.HasNextPage {
		err = errors.Join(err, s.askForRanking(ctx, p.Ranking))
	}
	if err != nil {
		s.deps.Log.WarnContext(ctx, "serving a ranked page without a record of it", "error", err)
	}
	return found, nil
}

// rankedItems returns those of the posts that the viewer may see and still has a reason to. They lack their tallies.
func (s *Service) rankedItems(ctx context.Context, v *view, p *pass, posts []id.ID) (map[id.ID]*RankedItem, error) {
	all, err := s.judgeAll(ctx, v.Viewer, posts)
	if err != nil {
		return nil, err
	}
	picks := slices.DeleteFunc(slices.Clone(p.Picks), func(pick Pick) bool {
		return all[pick.PostID].verdict != shown || !v.wants(all[pick.PostID].Post)
	})
	reasons, err := s.reasons(ctx, v, picks, all)
	items := make(map[id.ID]*RankedItem, len(reasons))
	for postID, reason := range reasons {
		items[postID] = &RankedItem{ID: id.Of(id.FeedItem, postID.Key()+"_you"), Post: all[postID].Post, Reason: reason}
	}
	return items, err
}

func (s *Service) recordServed(ctx context.Context, p *pass, posts map[id.ID]judged) error {
	picks := slices.DeleteFunc(slices.Clone(p.Picks), func(pick Pick) bool {
		_, known := p.served[pick.PostID]
		return known || posts[pick.PostID].Post == nil
	})
	if len(picks) == 0 {
		return nil
	}
	return s.deps.Store.RecordServed(ctx, p.ReaderID, s.deps.Now(), picks)
}

// askForRanking asks for the successor of a ranking that is not fresh, once in a while however many requests find it so.
func (s *Service) askForRanking(ctx context.Context, r *Ranking) error {
	now := s.deps.Now()
	if s.fresh(r, rankingRest) || now.Sub(r.Asked) < rankingRest {
		return nil
	}
	return s.deps.Store.AskRanking(ctx, r, now, events.New(s.deps.IDs, events.RankingDue{UserID: r.ReaderID}))
}
