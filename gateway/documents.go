package gateway

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strings"

	"github.com/maypok86/otter/v2"

	"tidings/gateway/internal/wire"
	"tidings/gateway/transport"
)

// documents finds the text of persisted queries: those that have been approved,
// and the automatic ones that clients have registered with this process.
type documents struct {
	config    Config
	automatic *otter.Cache[string, string]
}

func newDocuments(config Config) *documents {
	return &documents{config, otter.Must(&otter.Options[string, string]{
		MaximumWeight: cacheBytes,
		Weigher:       func(_, query string) uint32 { return weight(len(query)) },
	})}
}

// resolve returns the document that a request runs. Its ID is set only if it is an approved one.
func (d *documents) resolve(ctx context.Context, asked transport.Document) (transport.Document, error) {
	if asked.Query == "" {
		return d.byID(ctx, cmp.Or(asked.ID, asked.Hash))
	}
	restricted := d.config.ApprovedOnly(ctx)
	if asked.Hash == "" && !restricted {
		return transport.Document{Query: asked.Query}, nil
	}
	digest := sha256.Sum256([]byte(asked.Query))
	hash := hex.EncodeToString(digest[:])
	switch {
	case restricted:
		if approved, err := d.approved(ctx, hash); approved.Query != "" || err != nil {
			return approved, err
		}
		return transport.Document{}, &Refusal{Code: wire.Forbidden, Message: "Only approved persisted operations may be run, and this is not one."}
	case !strings.EqualFold(asked.Hash, hash):
		return transport.Document{}, &Refusal{Status: http.StatusBadRequest, Code: wire.BadRequest, Message: "sha256Hash is not the hash of the query."}
	}
	d.automatic.Set(hash, asked.Query)
	return transport.Document{Query: asked.Query}, nil
}

func (d *documents) byID(ctx context.Context, id string) (transport.Document, error) {
	approved, err := d.approved(ctx, id)
	hash := strings.ToLower(strings.TrimPrefix(id, "sha256:"))
	if approved.Query == "" && err == nil && hash != id && len(hash) == 2*sha256.Size {
		approved, err = d.approved(ctx, hash)
	}
	if approved.Query != "" || err != nil {
		return approved, err
	}
	if d.config.ApprovedOnly(ctx) {
		return transport.Document{}, &Refusal{Code: wire.QueryNotInList, Message: "No approved persisted operation has this id."}
	}
	if query, ok := d.automatic.GetIfPresent(hash); ok {
		return transport.Document{Query: query}, nil
	}
	return transport.Document{}, wire.Errors{wire.NewError(wire.QueryNotFound, wire.QueryNotFoundMessage)}
}

func (d *documents) approved(ctx context.Context, id string) (transport.Document, error) {
	query, err := d.config.Approved(ctx, id)
	return transport.Document{Query: query, ID: id}, err
}
