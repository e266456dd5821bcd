package partners

import (
	"context"
	"errors"
	"time"

	"github.com/maypok86/otter/v2"

	"tidings/internal/auth"
	"tidings/internal/id"
)

const (
	catalogBytes     = 256 << 20
	bytesPerDocument = 256
	catalogIdle      = time.Hour
	loadTimeout      = 30 * time.Second
)

// Approved returns the text of the document that the viewer may run by an id or a SHA-256, or "". A
// partner has only its own documents, and everyone else has those of the first-party apps.
func (s *Service) Approved(ctx context.Context, viewer auth.Viewer, documentID string) (string, error) {
	versions, err := s.publishers(ctx, viewer)
	if err != nil {
		return "", err
	}
	for partner, version := range versions {
		documents, err := s.catalogs.get(ctx, edition{partner, version})
		if text := documents[documentKey(documentID)]; text != "" || err != nil {
			return text, err
		}
	}
	return "", nil
}

func (s *Service) publishers(ctx context.Context, viewer auth.Viewer) (map[id.ID]int64, error) {
	if viewer.ClientID != "" {
		partner, _, err := s.admitted(ctx, viewer)
		if err != nil {
			return nil, err
		}
		if partner.metered(viewer) {
			return map[id.ID]int64{partner.ID: partner.Version}, nil
		}
	}
	return s.deps.Store.FirstParty(ctx)
}

// catalog has texts by their ids, and by their hashes.
type catalog map[string]string

func (c catalog) add(documents ...Document) {
	for _, document := range documents {
		c[document.ID], c[hash(document.Text)] = document.Text, document.Text
	}
}

// checkFree refuses a document that would change what an id or a hash stands for.
func (c catalog) checkFree(document Document) error {
	if text, taken := c[document.ID]; taken && text != document.Text {
		return errors.New("its id already stands for another text")
	}
	if text, taken := c[hash(document.Text)]; taken && text != document.Text {
		return errors.New("its SHA-256 is already the id of another text")
	}
	return nil
}

// catalogs keeps each partner's catalog whole, so that an unknown id costs the store nothing. A change
// to the partner raises its version, so a catalog is never purged: it is no longer asked for.
type catalogs struct {
	store    Store
	editions *otter.Cache[edition, catalog]
}

type edition struct {
	partner id.ID
	version int64
}

func newCatalogs(store Store) catalogs {
	return catalogs{store, otter.Must(&otter.Options[edition, catalog]{
		MaximumWeight:    catalogBytes,
		ExpiryCalculator: otter.ExpiryAccessing[edition, catalog](catalogIdle),
		Weigher: func(_ edition, c catalog) uint32 {
			size := 0
			for _, text := range c {
				size += bytesPerDocument + len(text)
			}
			return uint32(1 + size/2) // Its two keys share a text.
		},
	})}
}

func (c catalogs) get(ctx context.Context, key edition) (catalog, error) {
	return c.editions.Get(ctx, key, otter.LoaderFunc[edition, catalog](c.load))
}

// load outlasts its caller, since others may be waiting for it.
func (c catalogs) load(ctx context.Context, key edition) (catalog, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), loadTimeout)
	defer cancel()
	documents, err := c.store.Documents(ctx, key.partner)
	loaded := catalog{}
	loaded.add(documents...)
	c.editions.Invalidate(edition{key.partner, key.version - 1})
	return loaded, err
}
