package cached

import (
	"context"

	"tidings/internal/cache"
	"tidings/internal/id"
	"tidings/subgraphs/users/partners"
)

// The versions of the first-party apps are cached as one entity, which exists even when they do not.
const (
	rosterKind id.Kind = "roster"
	rosterID   id.ID   = "first-party"
)

type roster = map[id.ID]int64

// Partners returns the store with what each request asks of it cached.
func Partners(inner partners.Store, c *cache.Cache) partners.Store {
	return partnerStore{
		Store: inner,
		table: cache.Table[partners.Partner]{Cache: c, Kind: id.Client, Format: 2, Load: func(ctx context.Context, ids []id.ID) (map[id.ID]*partners.Partner, error) {
			partner, err := inner.Partner(ctx, ids[0]) // Partners are only read one at a time.
			return map[id.ID]*partners.Partner{ids[0]: partner}, err
		}},
		roster: cache.Table[roster]{Cache: c, Kind: rosterKind, Format: 1, Load: func(ctx context.Context, _ []id.ID) (map[id.ID]*roster, error) {
			versions, err := inner.FirstParty(ctx)
			return map[id.ID]*roster{rosterID: &versions}, err
		}},
	}
}

type partnerStore struct {
	partners.Store
	table  cache.Table[partners.Partner]
	roster cache.Table[roster]
}

func (s partnerStore) CreatePartner(ctx context.Context, partner partners.Partner) error {
	defer s.roster.Changed(ctx, rosterID)
	return s.Store.CreatePartner(ctx, partner)
}

// ChangePartner outlasts a caller that hangs up, as DeleteSession does and for the same reason.
func (s partnerStore) ChangePartner(ctx context.Context, change partners.Change) (bool, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
	defer cancel()
	applied, err := s.Store.ChangePartner(ctx, change)
	for _, partner := range append([]partners.Partner{change.Partner}, change.Peers...) {
		s.table.Changed(ctx, partner.ID)
	}
	s.roster.Changed(ctx, rosterID)
	return applied, err
}

func (s partnerStore) Partner(ctx context.Context, partner id.ID) (*partners.Partner, error) {
	found, err := s.table.Get(ctx, []id.ID{partner})
	return found[partner], err
}

func (s partnerStore) FirstParty(ctx context.Context) (roster, error) {
	found, err := s.roster.Get(ctx, []id.ID{rosterID})
	if err != nil {
		return nil, err
	}
	return *found[rosterID], nil
}
