package cached

import (
	"context"
	"time"

	"tidings/internal/id"
	"tidings/internal/relation"
	"tidings/subgraphs/social"
)

// maxTies is the most followers, blocks or requests of one kind that a circle holds. An account with more
// asks the store how it stands to others.
const maxTies = 2000

// circle is an account's side of the graph: all that its reads need to know, whoever else they meet.
type circle struct {
	Interests relation.Interests
	Ties      map[id.ID]tie // Nil if there are too many.
	Lapse     social.End    // From then on it is out of date.
}

// tie is the part of a relation.Relation that the store keeps, as bits. Their values are in the copies in Redis.
type tie uint8

const (
	following tie = 1 << iota
	followedBy
	blocking
	blockedBy
	requested
	requestedBy
	muting
	mutingReposts
)

func (t tie) relation() relation.Relation {
	return relation.Relation{
		Following: t&following != 0, FollowedBy: t&followedBy != 0, Blocking: t&blocking != 0, BlockedBy: t&blockedBy != 0,
		Requested: t&requested != 0, RequestedBy: t&requestedBy != 0, Muting: t&muting != 0, MutingReposts: t&mutingReposts != 0,
	}
}

func loadCircle(ctx context.Context, from social.Store, account id.ID, now time.Time) (*circle, error) {
	interests, err := from.Interests(ctx, account, now)
	if err != nil {
		return nil, err
	}
	ties, err := from.Ties(ctx, account, maxTies+1, now)
	if err != nil {
		return nil, err
	}
	c := &circle{Interests: interests, Lapse: ties.Lapse}
	if max(len(ties.Followers), len(ties.Blocking), len(ties.BlockedBy), len(ties.Requested), len(ties.RequestedBy)) > maxTies {
		return c, nil
	}
	c.Ties = make(map[id.ID]tie, len(interests.Followees))
	for kind, others := range map[tie][]id.ID{
		following: interests.Followees, followedBy: ties.Followers, blocking: ties.Blocking, blockedBy: ties.BlockedBy,
		requested: ties.Requested, requestedBy: ties.RequestedBy, muting: interests.Muted, mutingReposts: interests.RepostsMuted,
	} {
		for _, other := range others {
			c.Ties[other] |= kind
		}
	}
	return c, nil
}
