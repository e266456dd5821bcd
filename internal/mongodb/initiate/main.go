// Command initiate makes the local stack's MongoDB server the only member of its replica set, since
// that package comes with no shell. It succeeds once the server takes writes.
package main

import (
	"context"
	"errors"
	"log"
	"os"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: initiate HOST:PORT")
	}
	if err := initiate(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func initiate(ctx context.Context, address string) error {
	client, err := mongo.Connect(options.Client().SetHosts([]string{address}).SetDirect(true).SetServerSelectionTimeout(2 * time.Second))
	if err != nil {
		return err
	}
	defer func() { _ = client.Disconnect(ctx) }()
	admin := client.Database("admin")
	var server struct {
		Set     string `bson:"setName"`
		Primary bool   `bson:"isWritablePrimary"`
	}
	if err := admin.RunCommand(ctx, bson.M{"hello": 1}).Decode(&server); err != nil || server.Primary {
		return err
	}
	if server.Set == "" {
		set := bson.M{"_id": "tidings", "members": []bson.M{{"_id": 0, "host": address}}}
		if err := admin.RunCommand(ctx, bson.M{"replSetInitiate": set}).Err(); err != nil {
			return err
		}
	}
	return errors.New("the server is not primary yet")
}
