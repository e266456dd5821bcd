// Command assemble makes a sharded cluster of the servers that deploy/local/shards starts, since their
// package comes with no shell. It can be repeated, and succeeds once the router has every shard.
package main

import (
	"context"
	"errors"
	"log"
	"os"
	"slices"
	"strings"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
)

const alreadyInitialized = 23

func main() {
	if len(os.Args) < 4 {
		log.Fatal("usage: assemble ROUTER SET/CONFIG-SERVER SET/SHARD...")
	}
	if err := assemble(os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func assemble(router string, sets []string) error {
	for _, set := range sets {
		name, address, _ := strings.Cut(set, "/")
		err := run(address, bson.M{"replSetInitiate": bson.M{"_id": name, "members": []bson.M{{"_id": 0, "host": address}}}})
		if err != nil && !slices.Contains(mongo.ErrorCodes(err), alreadyInitialized) {
			return err
		}
	}
	for _, shard := range sets[1:] {
		if err := run(router, bson.M{"addShard": shard}); err != nil {
			return err
		}
	}
	return nil
}

func run(address string, command bson.M) error {
	ctx := context.Background()
	client, err := mongo.Connect(options.Client().SetHosts([]string{address}).SetDirect(true).SetServerSelectionTimeout(2 * time.Second))
	if err != nil {
		return err
	}
	return errors.Join(client.Database("admin").RunCommand(ctx, command).Err(), client.Disconnect(ctx))
}
