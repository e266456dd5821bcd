package mongodb

import (
	"context"
	"errors"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
)

// server is what one says of itself.
type server struct {
	SetName string `bson:"setName"`
	Msg     string `bson:"msg"`
}

func (s server) routes() bool { return s.Msg == "isdbgrid" }

func (db *DB) hello(ctx context.Context) (s server, err error) {
	err = db.database.RunCommand(ctx, bson.M{"hello": 1}).Decode(&s)
	return s, err
}

// Check reports whether the server can hold the site. Unlike Ping, it sets nothing up.
func (db *DB) Check(ctx context.Context) error {
	server, err := db.hello(ctx)
	if err != nil {
		return err
	}
	if server.SetName == "" && !server.routes() {
		return errors.New("the server stands alone, and transactions need a replica set")
	}
	var stored struct {
		Format int `bson:"format"`
	}
	err = db.database.Collection("schema").FindOne(ctx, bson.M{"_id": "tidings"}).Decode(&stored)
	if errors.Is(err, mongo.ErrNoDocuments) {
		return nil
	}
	if err == nil && stored.Format > format {
		return errLaterFormat
	}
	return err
}
