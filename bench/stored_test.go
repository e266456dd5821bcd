package bench

import (
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
	neo4jconfig "github.com/neo4j/neo4j-go-driver/v5/neo4j/config"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"tidings/bench/dataset"
	"tidings/bench/workload"
	"tidings/internal/config"
	"tidings/internal/contract"
	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

// BenchmarkStoredBytes divides the files of the data set, indexes included, by what they hold. An account has one
// login session, and a post its share of the likes, reposts and photos' records. The servers also give a timeline's memory.
func BenchmarkStoredBytes(b *testing.B) {
	data := dataset.Open(b, *datasetParts)
	var account, follow, post float64
	for b.Loop() {
		if stacktest.Enabled() {
			account = collectionBytes(b, data.Config, "accounts", "logins", "sessions") / float64(data.Accounts)
			post = collectionBytes(b, data.Config, "posts", "lists", "tallies", "claims", "media") / float64(data.Posts)
			follow = bytesOfAFollow(b, data.Config.Neo4j)
			continue
		}
		file := func(name string) float64 { return bytesUnder(b, filepath.Join(data.Config.Data, name)) }
		account, follow = file("users.db")/float64(data.Accounts), file("social.db")/float64(data.Follows)
		post = (file("feed.db") + file("media.db")) / float64(data.Posts)
	}
	report(b, "B/account", account)
	report(b, "B/follow", follow)
	report(b, "B/post", post)
	if stacktest.Enabled() {
		report(b, "B/timeline", bytesOfATimeline(b, data))
	}
}

func bytesUnder(b *testing.B, root string) (sum float64) {
	require.NoError(b, filepath.Walk(root, func(_ string, file fs.FileInfo, err error) error {
		if err == nil && !file.IsDir() {
			sum += float64(file.Size())
		}
		return err
	}))
	return sum
}

// collectionBytes is what they take on disk, compressed.
func collectionBytes(b *testing.B, cfg config.Config, collections ...string) (sum float64) {
	client := contract.Must(mongo.Connect(options.Client().ApplyURI(cfg.Mongo.URI)))(b)
	defer func() { require.NoError(b, client.Disconnect(b.Context())) }()
	for _, name := range collections {
		var stats struct {
			TotalSize float64 `bson:"totalSize"`
		}
		require.NoError(b, client.Database(cfg.Site).RunCommand(b.Context(), bson.D{{Key: "collStats", Value: name}}).Decode(&stats))
		require.Positive(b, stats.TotalSize, name)
		sum += stats.TotalSize
	}
	return sum
}

// bytesOfAFollow counts the follows of every site, since they share the database's files.
func bytesOfAFollow(b *testing.B, settings config.Neo4j) float64 {
	driver := contract.Must(neo4j.NewDriverWithContext(settings.URIs[0], neo4j.BasicAuth(settings.Username, settings.Password, ""),
		func(c *neo4jconfig.Config) { c.TelemetryDisabled = true }))(b)
	defer driver.Close(b.Context())
	ask := func(cypher string) *neo4j.Record {
		return contract.Must(neo4j.ExecuteQuery(b.Context(), driver, cypher, nil, neo4j.EagerResultTransformer))(b).Records[0]
	}
	folder := filepath.Join(ask("SHOW SETTINGS 'server.directories.data' YIELD value").Values[0].(string), "databases", settings.Database)
	return bytesUnder(b, folder) / float64(ask("MATCH ()-[r:FOLLOWS]->() RETURN count(r)").Values[0].(int64))
}

func bytesOfATimeline(b *testing.B, data *dataset.Site) (mean float64) {
	const readers = 200
	client, server := workload.NewClient(testrig.StartOn(b, data.Flags).URL), redis.NewClient(&redis.Options{Addr: data.Config.Redis.Addresses[0]})
	defer client.Close()
	defer server.Close()
	for _, viewer := range data.Mix(b, readers, 0).Viewers {
		contract.Must(client.Do(b.Context(), workload.Operation{Kind: workload.Read, Viewer: viewer}))(b)
		mean += float64(contract.Must(server.MemoryUsage(b.Context(), data.Config.Site+":timeline:"+viewer.ID, 0).Result())(b)) / readers
	}
	return mean
}
