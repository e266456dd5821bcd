package mongotest

import (
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/assert"
	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/contract"
	"tidings/internal/stacktest"
)

// RouterAddress is the way to the cluster that deploy/local/shards runs.
const RouterAddress = "127.0.0.1:27217"

const router = "mongodb://" + RouterAddress + "/?directConnection=false"

// Sharded reports whether tests are to use that cluster, in place of the stack's replica set.
func Sharded() bool { return os.Getenv("TIDINGS_TEST_SHARDS") != "" }

// ShardFlags returns the flags that put a whole site in an empty database on the shards, if tests are to use them.
func ShardFlags(t testing.TB) []string {
	t.Helper()
	if !Sharded() {
		return nil
	}
	return borrow(t, "site")
}

// borrow lends out the same databases again and again, since sharding their collections takes far longer than most tests.
func borrow(t testing.TB, pool string) []string {
	t.Helper()
	for n := 0; ; n++ {
		name := fmt.Sprintf("lent_%s_%d", pool, n)
		loan := flock.New(stacktest.Path("run/" + name + ".lock"))
		if contract.Must(loan.TryLock())(t) {
			t.Cleanup(func() { assert.NoError(t, loan.Close()) })
			empty(t, name)
			return []string{"--mongo-uri", router, "--mongo-database", name}
		}
	}
}

func empty(t testing.TB, name string) {
	ctx, client := t.Context(), connect(t, router)
	database := client.Database(name)
	var failures error
	for _, collection := range contract.Must(database.ListCollectionNames(ctx, ownCollections()))(t) {
		_, err := database.Collection(collection).DeleteMany(ctx, bson.M{})
		failures = errors.Join(failures, err)
	}
	assert.NoError(t, errors.Join(failures, client.Disconnect(ctx)))
}
