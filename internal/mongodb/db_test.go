package mongodb_test

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/backend"
	"tidings/internal/config"
	"tidings/internal/contract"
	"tidings/internal/fault"
	"tidings/internal/mongodb"
	"tidings/internal/mongodb/mongotest"
	"tidings/internal/stacktest"
)

type note struct {
	ID       string `bson:"_id"`
	Owner    string `bson:"owner"`
	Position string `bson:"position"`
}

func declare(db *mongodb.DB) mongodb.Collection[note] {
	return mongodb.Declare[note](db, "notes", mongodb.Index{"owner", "position"})
}

func TestProcessesSetUpTogether(t *testing.T) {
	t.Parallel()
	site, start := mongotest.Unmade(t), make(chan struct{})
	var processes sync.WaitGroup
	for range 8 {
		db := site.Open(t)
		declare(db)
		seeded := mongodb.Declare[note](db, "seeded")
		seeded.Seed(note{ID: "first"})
		processes.Go(func() {
			<-start
			_, found, err := seeded.One(t.Context(), bson.M{"_id": "first"})
			assert.NoError(t, err)
			assert.True(t, found)
		})
	}
	close(start)
	processes.Wait()

	indexes := 2
	if mongotest.Sharded() {
		indexes++ // The shard key's.
	}
	assert.Len(t, contract.Must(site.Raw.Collection("notes").Indexes().ListSpecifications(t.Context()))(t), indexes)
}

func TestPingSetsUpAStoreOpenedLaterAndDropRemovesIt(t *testing.T) {
	t.Parallel()
	ctx, site := t.Context(), mongotest.Unmade(t)
	db := site.Open(t)
	require.NoError(t, db.Ping(ctx))
	declare(db)

	require.NoError(t, db.Ping(ctx))
	assert.ElementsMatch(t, []string{"schema", "notes"}, contract.Must(site.Raw.ListCollectionNames(ctx, bson.M{}))(t))

	require.NoError(t, db.Drop(ctx))
	assert.Empty(t, contract.Must(site.Raw.ListCollectionNames(ctx, bson.M{}))(t))
}

func TestALaterFormatIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	ctx, site := t.Context(), mongotest.Unmade(t)
	contract.Must(site.Raw.Collection("schema").InsertOne(ctx, bson.M{"_id": "tidings", "format": 99}))(t)

	require.ErrorContains(t, declare(site.Open(t)).Insert(ctx, note{ID: "a"}), "format 99")
	assert.Equal(t, []string{"schema"}, contract.Must(site.Raw.ListCollectionNames(ctx, bson.M{}))(t))
}

func TestAFailedTransactionLeavesNothing(t *testing.T) {
	t.Parallel()
	db, refusal := mongotest.New(t).Open(t), errors.New("refused")
	notes := declare(db)

	err := db.Transact(t.Context(), func(ctx context.Context) error {
		require.NoError(t, notes.Insert(ctx, note{ID: "a"}))
		return refusal
	})

	assert.Equal(t, refusal, err)
	assert.Zero(t, contract.Must(notes.Count(t.Context(), bson.M{"_id": "a"}))(t))
}

func TestOnlyACallersCommandsAreReported(t *testing.T) {
	t.Parallel()
	site := mongotest.New(t)
	var calls atomic.Int64
	db := contract.Must(mongodb.Open(site.Settings, site.Raw.Name(), backend.OnStart(func(context.Context) { calls.Add(1) })))(t)
	notes := declare(db)
	many := make([]note, 12_000) // More than one reply holds.
	for i := range many {
		many[i] = note{ID: strconv.Itoa(i), Owner: "a"}
	}

	require.NoError(t, notes.Insert(t.Context(), many...))
	assert.Len(t, contract.Must(notes.Find(t.Context(), bson.M{"owner": "a"}))(t), len(many))
	require.NoError(t, db.Close())

	assert.EqualValues(t, 2, calls.Load())
}

func TestTLS(t *testing.T) {
	mongotest.RequireReplicaSet(t, "certificate")
	t.Parallel()
	site := mongotest.New(t)
	site.Settings.TLS = stacktest.TLS()
	notes := declare(site.Open(t))
	require.NoError(t, notes.Insert(t.Context(), note{ID: "a"}))

	site.Settings.TLS = config.TLS{Enabled: true}
	err := site.Open(t).Ping(t.Context())
	assert.True(t, fault.Is(err, fault.Unavailable), err)
	assert.ErrorContains(t, err, "certificate")
}

func TestLogin(t *testing.T) {
	t.Parallel()
	ctx, site := t.Context(), mongotest.New(t)
	login := config.Login{Username: "tidings", Password: rand.Text() + "@: /?%+"}
	create := bson.D{{Key: "createUser", Value: login.Username}, {Key: "pwd", Value: login.Password}, {Key: "roles", Value: bson.A{"readWrite"}}}
	require.NoError(t, site.Raw.RunCommand(ctx, create).Err())
	defer func() { assert.NoError(t, site.Raw.RunCommand(ctx, bson.M{"dropUser": login.Username}).Err()) }()
	site.Settings.URI += "&authSource=" + site.Raw.Name()

	site.Settings.Login = login
	require.NoError(t, site.Open(t).Ping(ctx))

	site.Settings.Password = "wrong"
	err := site.Open(t).Ping(ctx)
	assert.True(t, fault.Is(err, fault.Unavailable), err)
	assert.ErrorContains(t, err, "AuthenticationFailed")
}

func TestAnOutageIsUnavailableAndPasses(t *testing.T) {
	t.Parallel()
	ctx, site := t.Context(), mongotest.New(t)
	valve := stacktest.NewValve(t, contract.Must(url.Parse(site.Settings.URI))(t).Host)
	site.Settings.URI = "mongodb://" + valve.Address + "/?directConnection=true"
	valve.Shut()
	db := site.Open(t)
	notes := declare(db)
	unavailable := func(err error) {
		t.Helper()
		assert.True(t, fault.Is(err, fault.Unavailable), err)
	}

	unavailable(db.Ping(ctx))
	valve.Open()
	require.NoError(t, notes.Insert(ctx, note{ID: "before", Owner: "a"}))

	unavailable(db.Transact(ctx, func(ctx context.Context) error {
		if err := notes.Insert(ctx, note{ID: "cut short", Owner: "a"}); err != nil {
			return err
		}
		valve.Shut()
		return notes.Insert(ctx, note{ID: "during", Owner: "a"})
	}))
	_, err := notes.Find(ctx, bson.M{"owner": "a"})
	unavailable(err)

	valve.Open()
	require.NoError(t, db.Transact(ctx, func(ctx context.Context) error { return notes.Insert(ctx, note{ID: "after", Owner: "a"}) }))
	assert.ElementsMatch(t, []note{{ID: "before", Owner: "a"}, {ID: "after", Owner: "a"}}, contract.Must(notes.Find(ctx, bson.M{"owner": "a"}))(t))
}

func TestBadSettingsAreRefused(t *testing.T) {
	_, err := mongodb.Open(config.Mongo{URI: "127.0.0.1:27117"}, "site", nil)
	require.ErrorContains(t, err, "connection string")
	_, err = mongodb.Open(config.Mongo{URI: "mongodb://127.0.0.1:27117"}, "local", nil)
	require.ErrorContains(t, err, "another name")
	_, err = mongodb.Open(config.Mongo{URI: "mongodb://127.0.0.1:27117", Database: "my.site"}, "site", nil)
	require.ErrorContains(t, err, "--mongo-database")
}
