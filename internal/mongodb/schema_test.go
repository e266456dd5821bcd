package mongodb_test

import (
	"net"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/config"
	"tidings/internal/contract"
	"tidings/internal/mongodb"
	"tidings/internal/mongodb/mongotest"
	"tidings/internal/stacktest"
)

// pausableSite is on a server of the test's own, since the stack's has no fail points.
func pausableSite(t *testing.T) *mongotest.Site {
	stacktest.Require(t)
	const host, port = "127.0.0.1", "27116" // Beside the stack's, where the kernel gives out none.
	server := exec.Command(stacktest.Path("packages/bin/mongod"), "--bind_ip", host, "--port", port, "--nounixsocket", "--quiet",
		"--dbpath", t.TempDir(), "--wiredTigerCacheSizeGB", "0.25", "--setParameter", "enableTestCommands=1")
	server.Stdout = t.Output()
	require.NoError(t, server.Start())
	t.Cleanup(func() {
		assert.NoError(t, server.Process.Kill())
		_ = server.Wait() // It reports the kill.
	})
	settings := config.Mongo{URI: "mongodb://" + net.JoinHostPort(host, port) + "/?directConnection=true&serverSelectionTimeoutMS=60000&timeoutMS=60000"}
	return &mongotest.Site{Settings: settings, Raw: mongotest.Database(t, config.Config{Site: "site", Mongo: settings})}
}

func TestAnIndexIsBuiltThoughAnotherProcessIsStillMakingItsCollection(t *testing.T) {
	t.Parallel()
	ctx, site := t.Context(), pausableSite(t)
	admin := func(command ...bson.E) bson.Raw {
		return contract.Must(site.Raw.Client().Database("admin").RunCommand(ctx, bson.D(command)).Raw())(t)
	}
	// At this point a collection is stored, and the server does not yet know it by its UUID.
	const point = "hangBeforePublishingCatalogUpdates"
	pause := func(mode string) {
		admin(bson.E{Key: "configureFailPoint", Value: point}, bson.E{Key: "mode", Value: mode}, bson.E{Key: "data", Value: bson.M{"collectionNS": "site.notes"}})
	}
	ready := make(chan error, 2)
	setUp := func(index mongodb.Index) {
		db := site.Open(t)
		mongodb.Declare[note](db, "notes", index)
		go func() { ready <- db.Ping(ctx) }()
	}
	asked := func() int64 {
		return admin(bson.E{Key: "serverStatus", Value: 1}).Lookup("metrics", "commands", "createIndexes", "total").AsInt64()
	}

	pause("alwaysOn")
	setUp(mongodb.Index{"owner"})
	admin(bson.E{Key: "waitForFailPoint", Value: point}, bson.E{Key: "timesEntered", Value: 1})
	before := asked()
	setUp(mongodb.Index{"position"})
	require.Eventually(t, func() bool { return len(ready) > 0 || asked() > before+1 }, time.Minute, 10*time.Millisecond, "the second has had no answer")
	pause("off")

	require.NoError(t, <-ready)
	require.NoError(t, <-ready)
	var built []string
	for _, index := range contract.Must(site.Raw.Collection("notes").Indexes().ListSpecifications(ctx))(t) {
		built = append(built, index.Name)
	}
	assert.ElementsMatch(t, []string{"_id_", "owner_1", "position_1"}, built)
}
