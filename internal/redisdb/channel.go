package redisdb

import (
	"context"
	"encoding/json"
)

// Subject says what the items of a message are.
type Subject string

// NewEpoch is heard whenever a process connects, this one too. Messages from it or to it may have
// been lost, so what was known before is in doubt. Its one item is the new Epoch.
const NewEpoch Subject = "epoch"

// message is what the channel carries, as JSON. Releases share the channel during an upgrade, so a
// new form of message takes a new subject.
type message struct {
	From    string   `json:"from"`
	Subject Subject  `json:"subject"`
	Items   []string `json:"items"`
}

type listener struct {
	subject Subject
	hear    func(items []string)
}

// Publish tells the site's other processes. All of them hear all messages in the same order. If it
// fails, they hear NewEpoch instead once this process can reach them.
func (db *DB) Publish(ctx context.Context, subject Subject, items []string) error {
	if len(items) == 0 {
		return nil
	}
	err := db.call(context.WithoutCancel(ctx), "publish", func(ctx context.Context) error { return db.send(ctx, subject, items) })
	if err != nil {
		db.EndEpoch(err)
	}
	return err
}

// send uses a shard channel, which lives on one node of a cluster and so has one order.
func (db *DB) send(ctx context.Context, subject Subject, items []string) error {
	payload, err := json.Marshal(message{From: db.self, Subject: subject, Items: items})
	if err != nil {
		return err
	}
	return db.client.SPublish(ctx, db.channel(), payload).Err()
}

func (db *DB) channel() string { return db.Key("channel") }

// Listen calls hear with each message on the subject, until stop is called. Messages are heard one
// at a time, so hear must not block.
func (db *DB) Listen(subject Subject, hear func(items []string)) (stop func()) {
	l := &listener{subject, hear}
	db.listeners.Store(l, nil)
	return func() { db.listeners.Delete(l) }
}

func (db *DB) deliver(m message) {
	for key := range db.listeners.Range {
		if l := key.(*listener); l.subject == m.Subject {
			l.hear(m.Items)
		}
	}
}

// Epoch names the stretch of time in which no message is known to have been lost. It is empty unless
// this process has heard everything published up to a second ago.
func (db *DB) Epoch() string {
	if current := db.link.Load(); current != nil {
		return current.trustedEpoch()
	}
	return ""
}

// EndEpoch is for a caller that could not make a change that the other processes rely on. Epoch is
// empty from now until a new one begins for all of them.
func (db *DB) EndEpoch(cause error) {
	if current := db.link.Load(); current != nil {
		current.end(cause)
	}
}
