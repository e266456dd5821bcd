// Package mongo owns the storage on MongoDB of posts, reactions and the log of feed changes.
package mongo

import (
	"crypto/rand"

	"tidings/internal/batch"
	outbox "tidings/internal/events/mongo"
	"tidings/internal/mongodb"
)

const (
	postsName = "posts"
	listsName = "lists"
)

// Store implements feed.Store and feed.Log.
type Store struct {
	*outbox.Outbox
	posts    mongodb.Collection[post]
	versions mongodb.Collection[version]
	votes    mongodb.Collection[vote]
	claims   mongodb.Collection[claim]
	lists    mongodb.Collection[entry]
	pulled   mongodb.Collection[pulledAccount]
	markers  mongodb.Collection[marker]
	rankings mongodb.Collection[ranking]
	served   mongodb.Collection[serving]
	changes  mongodb.Collection[change]
	head     mongodb.Collection[logHead]
	batches  *batch.Writer[change] // So the head is written once for all the appenders of a process.

	counters counters
}

// New returns the Store in a database.
func New(db *mongodb.DB) *Store {
	s := &Store{
		Outbox:   outbox.NewOutbox(db, "feed"),
		posts:    mongodb.Declare[post](db, postsName, mongodb.Index{"author"}),
		versions: mongodb.Declare[version](db, "versions", mongodb.Index{"post"}).ShardedBy("post"),
		votes:    mongodb.Declare[vote](db, "votes", mongodb.Index{"post", "choices"}, mongodb.Index{"user", "position"}),
		claims:   mongodb.Declare[claim](db, "claims"),
		lists:    mongodb.Declare[entry](db, listsName, mongodb.Index{"owner", "list", "active", "position", "member"}).ShardedBy("owner"),
		pulled:   mongodb.Declare[pulledAccount](db, "pulled"),
		markers:  mongodb.Declare[marker](db, "markers", mongodb.Index{"owner"}).ShardedBy("owner"),
		rankings: mongodb.Declare[ranking](db, "rankings", mongodb.Index{"reader", "made"}, mongodb.Index{"made", "asked"}, mongodb.Index{"picks.author"}, mongodb.Index{"picks.subject"}).ShardedBy("reader"),
		served:   mongodb.Declare[serving](db, "served", mongodb.Index{"reader", "post"}, mongodb.Index{"author"}, mongodb.Index{"at"}).ShardedBy("reader"),
		changes:  mongodb.Declare[change](db, "changes", bySequence(), byActor(), mongodb.Index{"post"}).Unsharded(),
		head:     mongodb.Declare[logHead](db, "log").Unsharded(),
	}
	s.lists.Partial("version", mongodb.Index{"member", "position"})
	s.posts.Partial(parentField, mongodb.Index{parentField, "_id"})
	for _, field := range referringFields() {
		s.posts.Partial(field, mongodb.Index{field})
	}
	s.head.Seed(logHead{ID: headID, Epoch: rand.Text()[:8]})
	s.batches = batch.New(s.appendBatch)
	s.counters = newCounters(db, s.lists)
	return s
}
