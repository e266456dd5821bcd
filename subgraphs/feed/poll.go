package feed

import (
	"context"
	"strings"
	"time"

	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/text"
)

const (
	minOptions, maxOptions = 2, 10
	maxOptionCharacters    = 100
	maxOptionBytes         = 1 << 10
	minPollSeconds         = 60
	maxPollSeconds         = 31 * 24 * 60 * 60
)

// PollStore is the part of a Store that keeps votes. Its writes commit no events.
type PollStore interface {
	// Vote adds a vote, unless its account has voted in that poll. It returns the choices that stand.
	Vote(ctx context.Context, vote Vote) (Choices, error)
	// Turnouts counts the votes in the posts' polls. It may leave out a poll that has none.
	Turnouts(ctx context.Context, viewer id.ID, posts []id.ID) (map[id.ID]Turnout, error)
	// VotesBy returns the votes of the query's owner, highest position first.
	VotesBy(ctx context.Context, query page.Query) ([]Vote, error)
	// EraseVotes removes all an account's votes.
	EraseVotes(ctx context.Context, account id.ID) error
}

// Poll is what a post asks. It never changes, so a vote keeps its meaning.
type Poll struct {
	Options  []string  `json:"options"`
	Multiple bool      `json:"multiple"`
	EndsAt   time.Time `json:"endsAt"`
}

// PollDraft is what an author sends. It has a duration and not an end, since a device's clock may be wrong.
type PollDraft struct {
	Options         []string
	Multiple        bool
	DurationSeconds int
}

func (d PollDraft) open(now time.Time) (*Poll, error) {
	switch {
	case len(d.Options) < minOptions:
		return nil, fault.Invalid("options", "a poll needs at least %d options", minOptions)
	case len(d.Options) > maxOptions:
		return nil, fault.In("options", fault.LimitExceeded, "a poll can have at most %d options", maxOptions)
	case d.DurationSeconds < minPollSeconds || d.DurationSeconds > maxPollSeconds:
		return nil, fault.Invalid("durationSeconds", "a poll lasts from %d to %d seconds", minPollSeconds, maxPollSeconds)
	}
	poll := &Poll{Multiple: d.Multiple, EndsAt: now.Add(time.Duration(d.DurationSeconds) * time.Second)}
	seen := map[string]bool{"": true}
	for _, option := range d.Options {
		option = strings.TrimSpace(option)
		if err := (text.Limit{Characters: maxOptionCharacters, Bytes: maxOptionBytes}).Check("options", option); err != nil {
			return nil, err
		}
		key := text.Caseless(option)
		if seen[key] {
			return nil, fault.Invalid("options", "options has a blank or repeated option")
		}
		seen[key], poll.Options = true, append(poll.Options, option)
	}
	return poll, nil
}

// Turnout is how many accounts made each set of choices in a poll, and the set that one viewer made.
type Turnout struct {
	Voters map[Choices]int
	Viewer Choices
}

// PollResult is a poll as it stands for one viewer.
type PollResult struct {
	Options         []PollOption
	Multiple, Ended bool
	EndsAt          time.Time
	VoterCount      int
	ViewerChoices   []int
}

// PollOption is one answer, with its votes.
type PollOption struct {
	Text      string
	VoteCount int
}

// Polls returns the results of those of the posts that have a poll. The caller has checked that the viewer may see them.
func (s *Service) Polls(ctx context.Context, viewer auth.Viewer, posts []*Post) (map[id.ID]*PollResult, error) {
	asking := idsWhere(posts, func(p *Post) bool { return p.Poll != nil })
	if len(asking) == 0 {
		return nil, nil
	}
	turnouts, err := s.deps.Store.Turnouts(ctx, viewer.UserID, asking)
	if err != nil {
		return nil, err
	}
	results := make(map[id.ID]*PollResult, len(asking))
	for _, post := range posts {
		if post.Poll != nil {
			results[post.ID] = post.Poll.result(turnouts[post.ID], s.deps.Now())
		}
	}
	return results, nil
}

func (p *Poll) ended(now time.Time) bool { return !now.Before(p.EndsAt) }

func (p *Poll) result(turnout Turnout, now time.Time) *PollResult {
	result := &PollResult{Multiple: p.Multiple, Ended: p.ended(now), EndsAt: p.EndsAt, ViewerChoices: turnout.Viewer.indexes()}
	for _, option := range p.Options {
		result.Options = append(result.Options, PollOption{Text: option})
	}
	for choices, voters := range turnout.Voters {
		result.VoterCount += voters
		for _, i := range choices.indexes() {
			result.Options[i].VoteCount += voters
		}
	}
	return result
}
