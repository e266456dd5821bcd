package users

import (
	"context"
	"slices"

	"tidings/internal/id"
	"tidings/internal/text"
)

const importBatch = 1000

// Import makes the accounts that do not exist yet. They share one password, hashed once, or have
// none if it is empty. It returns the account of each handle, in order, and how many are new, and
// tells advance of its progress.
func (s *Service) Import(ctx context.Context, handles []string, password string, advance func(int)) (ids []id.ID, created int, err error) {
	var hash string
	if password != "" {
		if hash, err = s.passwords.hash(ctx, password); err != nil {
			return nil, 0, err
		}
	}
	for batch := range slices.Chunk(handles, importBatch) {
		accounts := make([]Registration, len(batch))
		for i, handle := range batch {
			if accounts[i], err = s.register(Applicant{Handle: handle}); err != nil {
				return nil, created, err
			}
			accounts[i].PasswordHash = hash
		}
		n, err := s.deps.Store.CreateMissing(ctx, accounts)
		if err != nil {
			return nil, created, err
		}
		created += n
		known, err := s.Resolve(ctx, batch)
		if err != nil {
			return nil, created, err
		}
		for _, handle := range batch {
			ids = append(ids, known[text.HandleKey(handle)])
		}
		advance(len(batch))
	}
	return ids, created, nil
}
