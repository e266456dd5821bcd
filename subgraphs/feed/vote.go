package feed

import (
	"cmp"
	"context"
	"math/bits"

	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/id"
)

// Choices is a set of a poll's options. The lowest bit stands for the first.
type Choices uint32

func (c Choices) indexes() []int {
	indexes := []int{}
	for ; c != 0; c &= c - 1 {
		indexes = append(indexes, bits.TrailingZeros32(uint32(c)))
	}
	return indexes
}

// Vote is one account's answer to the poll of a post.
type Vote struct {
	PostID, UserID id.ID
	Choices        Choices
	Position       string
}

// Vote casts the viewer's one vote in a post's poll. Casting the same one again succeeds, even after the end.
func (s *Service) Vote(ctx context.Context, viewer auth.Viewer, postID id.ID, indexes []int) (*Post, error) {
	if err := viewer.Require(); err != nil {
		return nil, err
	}
	post, err := s.require(ctx, viewer, "postId", postID)
	if err != nil {
		return nil, err
	}
	if post.Poll == nil {
		return nil, fault.Invalid("postId", "this post has no poll")
	}
	choices, err := post.Poll.choose(indexes)
	if err != nil {
		return nil, err
	}
	if post.Poll.ended(s.deps.Now()) {
		if turnouts, err := s.deps.Store.Turnouts(ctx, viewer.UserID, []id.ID{postID}); turnouts[postID].Viewer != choices {
			return nil, cmp.Or(err, fault.In("postId", fault.Forbidden, "this poll has ended"))
		}
	} else if standing, err := s.deps.Store.Vote(ctx, Vote{postID, viewer.UserID, choices, s.deps.IDs.Key()}); standing != choices || err != nil {
		return nil, cmp.Or(err, fault.In("choices", fault.Conflict, "you have already voted in this poll, and a vote cannot be changed"))
	}
	return s.counted(ctx, viewer, postID)
}

func (p *Poll) choose(indexes []int) (choices Choices, _ error) {
	for _, i := range indexes {
		if i < 0 || i >= len(p.Options) {
			return 0, fault.Invalid("choices", "choices has %d, and this poll's options are 0 to %d", i, len(p.Options)-1)
		}
		choices |= 1 << i
	}
	switch n := len(choices.indexes()); {
	case n == 0:
		return 0, fault.Invalid("choices", "choose at least one option")
	case n > 1 && !p.Multiple:
		return 0, fault.Invalid("choices", "this poll takes one choice")
	}
	return choices, nil
}
