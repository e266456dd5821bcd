package mongo

import (
	"context"
	"errors"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/internal/quota"
	"tidings/subgraphs/users/partners"
)

var errOutdated = errors.New("a partner has changed since it was read")

type partner struct {
	Name       string            `bson:"_id"`
	ID         id.ID             `bson:"client"`
	FirstParty bool              `bson:"firstParty"`
	Scopes     []string          `bson:"scopes"`
	Points     int               `bson:"quotaPoints"`
	Window     time.Duration     `bson:"quotaWindow"`
	Secrets    []partners.Secret `bson:"secrets"`
	Version    int64             `bson:"version"`
	App        app               `bson:"app"`
}

type app struct {
	Title        string   `bson:"title,omitempty"`
	RedirectURIs []string `bson:"redirectUris,omitempty"`
	Public       bool     `bson:"public,omitempty"`
}

func storedPartner(p partners.Partner) partner {
	return partner{p.Name, p.ID, p.FirstParty, p.Scopes, p.Quota.Points, p.Quota.Window, p.Secrets, p.Version, app(p.App)}
}

func (p partner) read() partners.Partner {
	return partners.Partner{
		ID: p.ID, Name: p.Name, FirstParty: p.FirstParty, Scopes: p.Scopes,
		Quota: quota.Policy{Points: p.Points, Window: p.Window}, Secrets: p.Secrets, Version: p.Version, App: partners.App(p.App),
	}
}

type document struct {
	Key  string `bson:"_id"`
	ID   string `bson:"id"`
	Name string `bson:"name"`
	Text string `bson:"text"`
}

func documentKey(partner id.ID, document string) string { return string(partner) + "/" + document }

func byKey() *options.FindOptionsBuilder { return options.Find().SetSort(bson.M{"_id": 1}) }

// CreatePartner implements partners.Store.
func (s *Store) CreatePartner(ctx context.Context, created partners.Partner) error {
	err := s.partners.Insert(ctx, storedPartner(created))
	if mongo.IsDuplicateKeyError(err) {
		return partners.ErrNameTaken
	}
	return err
}

// ChangePartner implements partners.Store.
func (s *Store) ChangePartner(ctx context.Context, change partners.Change) (bool, error) {
	remove, add := make([]string, len(change.Remove)), make([]document, len(change.Add))
	for i, documentID := range change.Remove {
		remove[i] = documentKey(change.Partner.ID, documentID)
	}
	for i, d := range change.Add {
		add[i] = document{documentKey(change.Partner.ID, d.ID), d.ID, d.Name, d.Text}
	}
	err := s.db.Transact(ctx, func(ctx context.Context) error {
		for _, p := range append([]partners.Partner{change.Partner}, change.Peers...) {
			next := storedPartner(p)
			next.Version++
			_, changed, err := s.partners.Modify(ctx, bson.M{"_id": p.Name, "version": p.Version}, bson.M{"$set": next})
			if err != nil {
				return err
			}
			if !changed {
				return errOutdated
			}
		}
		if err := s.documents.Delete(ctx, bson.M{"_id": mongodb.In(remove)}); err != nil {
			return err
		}
		return s.documents.Insert(ctx, add...)
	})
	if errors.Is(err, errOutdated) {
		return false, nil
	}
	return err == nil, err
}

// Partner implements partners.Store.
func (s *Store) Partner(ctx context.Context, partnerID id.ID) (*partners.Partner, error) {
	stored, found, err := s.partners.One(ctx, bson.M{"client": partnerID})
	if !found {
		return nil, err
	}
	return new(stored.read()), nil
}

// Partners implements partners.Store.
func (s *Store) Partners(ctx context.Context) (all []partners.Partner, err error) {
	stored, err := s.partners.Find(ctx, bson.M{"_id": bson.M{"$gt": ""}}, byKey())
	for _, p := range stored {
		all = append(all, p.read())
	}
	return all, err
}

// FirstParty implements partners.Store.
func (s *Store) FirstParty(ctx context.Context) (map[id.ID]int64, error) {
	stored, err := s.partners.Find(ctx, bson.M{"firstParty": true, "secrets.0": bson.M{"$exists": true}})
	versions := make(map[id.ID]int64, len(stored))
	for _, p := range stored {
		versions[p.ID] = p.Version
	}
	return versions, err
}

// Documents implements partners.Store.
func (s *Store) Documents(ctx context.Context, partner id.ID) (all []partners.Document, err error) {
	const afterSlash = "0"
	stored, err := s.documents.Find(ctx, bson.M{"_id": bson.M{"$gte": documentKey(partner, ""), "$lt": string(partner) + afterSlash}}, byKey())
	for _, d := range stored {
		all = append(all, partners.Document{ID: d.ID, Name: d.Name, Text: d.Text})
	}
	return all, err
}
