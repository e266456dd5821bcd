package partners

import (
	"context"
	"fmt"
	"strings"

	"tidings/internal/fault"
)

// String names a document in a message.
func (d Document) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s (id %q)", d.Name, d.ID))
}

// documentKey is the form in which an id is kept. Clients differ on whether they name a hash's kind.
func documentKey(id string) string { return strings.TrimPrefix(strings.TrimSpace(id), "sha256:") }

// Documents returns what a partner has published.
func (s *Service) Documents(ctx context.Context, partner Partner) ([]Document, error) {
	return s.deps.Store.Documents(ctx, partner.ID)
}

// Withdraw takes documents away from a partner, unless it lacks one of them.
func (s *Service) Withdraw(ctx context.Context, name string, ids []string) error {
	return s.changeLive(ctx, name, func(change *Change) error {
		documents, err := s.Documents(ctx, change.Partner)
		if err != nil {
			return err
		}
		held := byID(documents)
		for _, id := range ids {
			if _, found := held[documentKey(id)]; !found {
				return fault.New(fault.NotFound, "nothing was withdrawn: %s has no operation with the id %q", change.Partner.Name, id)
			}
			change.Remove = append(change.Remove, documentKey(id))
		}
		return nil
	})
}
