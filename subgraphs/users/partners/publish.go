package partners

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"tidings/internal/fault"
)

// The limits on all that one partner has published.
const (
	maxDocuments = 10_000
	maxBytes     = 32 << 20
	maxIDBytes   = 256
)

const maxProblems = 20

// Inspector validates a document of one operation against the schema that is served. With an error
// it gives the operation's name, if it can.
type Inspector func(text string) (Operation, error)

// Published is what came of publishing.
type Published struct{ Added, Removed, Total int }

// Publish adds documents to those that a partner has or, with replace, makes them all that it has.
// If any is bad, nothing changes.
func (s *Service) Publish(ctx context.Context, name string, documents []Document, replace bool, inspect Inspector) (outcome Published, err error) {
	if len(documents) == 0 || len(documents) > maxDocuments {
		return outcome, fault.Invalid("manifest", "the manifest has %d operations, and must have from 1 to %d", len(documents), maxDocuments)
	}
	err = s.changeLive(ctx, name, func(change *Change) error {
		held, err := s.deps.Store.Documents(ctx, change.Partner.ID)
		if err != nil {
			return err
		}
		taken, err := s.sharedWith(ctx, change)
		if err != nil {
			return err
		}
		wanted := map[string]Document{}
		if !replace {
			taken.add(held...)
			wanted = byID(held)
		}
		if err := vet(change.Partner, documents, inspect, taken, wanted); err != nil {
			return err
		}
		change.Remove, change.Add = difference(byID(held), wanted)
		outcome = Published{Added: len(change.Add), Removed: len(change.Remove), Total: len(wanted)}
		return checkSize(wanted)
	})
	return outcome, err
}

// sharedWith returns what the other first-party apps have published, if the partner is one, and makes
// them the change's peers. Their callers carry no token to tell them apart, so their ids must agree.
func (s *Service) sharedWith(ctx context.Context, change *Change) (catalog, error) {
	taken := catalog{}
	if !change.Partner.FirstParty {
		return taken, nil
	}
	all, err := s.List(ctx)
	if err != nil {
		return nil, err
	}
	change.Peers = slices.DeleteFunc(all, func(p Partner) bool { return !p.FirstParty || p.Revoked() || p.ID == change.Partner.ID })
	for _, peer := range change.Peers {
		documents, err := s.deps.Store.Documents(ctx, peer.ID)
		if err != nil {
			return nil, err
		}
		taken.add(documents...)
	}
	return taken, nil
}

// vet adds the documents to those that are taken and wanted, or names the bad ones.
func vet(partner Partner, documents []Document, inspect Inspector, taken catalog, wanted map[string]Document) error {
	var problems []string
	for _, given := range documents {
		op, err := inspect(given.Text)
		if err == nil && !partner.FirstParty {
			err = allow(partner.Scope(), partner.App.HasUsers(), op)
		}
		document := Document{ID: documentKey(given.ID), Name: op.Name, Text: given.Text}
		if err = cmp.Or(checkID(document.ID), err, taken.checkFree(document)); err != nil {
			problems = append(problems, fmt.Sprintf("%s: %v", Document{ID: given.ID, Name: cmp.Or(op.Name, given.Name)}, err))
			continue
		}
		taken.add(document)
		wanted[document.ID] = document
	}
	if len(problems) == 0 {
		return nil
	}
	return fault.Invalid("manifest", "nothing was published, because of %d of the manifest's %d operations:\n%s",
		len(problems), len(documents), strings.Join(problems[:min(len(problems), maxProblems)], "\n"))
}

func checkID(id string) error {
	if id == "" || len(id) > maxIDBytes || strings.ContainsFunc(id, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return fmt.Errorf("an id is 1 to %d bytes of printable text", maxIDBytes)
	}
	return nil
}

func checkSize(documents map[string]Document) error {
	size := 0
	for _, document := range documents {
		size += len(document.Text)
	}
	if len(documents) > maxDocuments || size > maxBytes {
		return fault.New(fault.LimitExceeded, "nothing was published: a partner can have %d operations and %d MB of them, so withdraw old ones", maxDocuments, maxBytes>>20)
	}
	return nil
}

func byID(documents []Document) map[string]Document {
	found := make(map[string]Document, len(documents))
	for _, document := range documents {
		found[document.ID] = document
	}
	return found
}

func difference(held, wanted map[string]Document) (remove []string, add []Document) {
	for id, document := range held {
		if wanted[id] != document {
			remove = append(remove, id)
		}
	}
	for id, document := range wanted {
		if held[id] != document {
			add = append(add, document)
		}
	}
	return remove, add
}
