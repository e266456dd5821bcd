package social

import (
	"context"

	"tidings/internal/id"
)

// recountBatch bounds how long a recount holds up the writes to an account.
const recountBatch = 200

// Counts returns the size of each account's lists.
func (s *Service) Counts(ctx context.Context, ids []id.ID) (map[id.ID]Counts, error) {
	return s.deps.Store.Counts(ctx, ids)
}

// FollowerCount returns how many accounts follow one.
func (s *Service) FollowerCount(ctx context.Context, account id.ID) (int, error) {
	counts, err := s.Counts(ctx, []id.ID{account})
	return counts[account].Followers, err
}

// Recount sets every account's counts from its follows, and returns how many accounts had one wrong.
// It tells advance of the accounts that it has checked.
func (s *Service) Recount(ctx context.Context, advance func(int)) (mended int, err error) {
	for after := id.ID(""); ; {
		checked, wrong, err := s.deps.Store.Recount(ctx, after, recountBatch)
		if err != nil || len(checked) == 0 {
			return mended, err
		}
		mended, after = mended+wrong, checked[len(checked)-1]
		advance(len(checked))
	}
}
