package e2e

import (
	"bytes"
	"context"
	"database/sql"
	"io"
	"log/slog"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/app"
	"tidings/internal/backup"
	"tidings/internal/backup/backuptest"
	"tidings/internal/config"
	"tidings/internal/contract"
	"tidings/internal/control"
	"tidings/internal/mongodb/mongotest"
	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

func embeddedStores(t *testing.T) []string {
	return []string{"--data", t.TempDir(), "--media-ffmpeg", "none"}
}

func settingsOf(t *testing.T, stores []string) config.Config {
	return contract.Must(config.Parse(stores...))(t)
}

func unlogged() app.Options {
	return app.Options{Log: slog.New(slog.DiscardHandler), Out: io.Discard, Now: time.Now}
}

func unreported(control.Progress) {}

func backUp(t *testing.T, stores []string, report control.Reporter) []byte {
	var archive bytes.Buffer
	contract.Must(app.Backup(t.Context(), settingsOf(t, stores), unlogged(), &archive, report))(t)
	return archive.Bytes()
}

func verified(t *testing.T, archive []byte) *backup.Archive {
	return contract.Must(backup.Verify(t.Context(), bytes.NewReader(archive), control.Reporter(unreported).Stage))(t)
}

// restoreWithSecrets copies a site's secrets to other stores, and restores its archive there.
func restoreWithSecrets(t *testing.T, archive []byte, from, to []string) {
	secrets := contract.Must(os.ReadFile(app.SecretsFile(settingsOf(t, from)).Path))(t)
	require.NoError(t, os.WriteFile(app.SecretsFile(settingsOf(t, to)).Path, secrets, 0o600))
	contract.Must(app.Restore(t.Context(), settingsOf(t, to), unlogged(), verified(t, archive), false, unreported))(t)
}

// sqliteColumn returns the first column of a query of one of the files in a data folder.
func sqliteColumn(t *testing.T, file, query string) (values []string) {
	db := contract.Must(sql.Open("sqlite", file+"?_pragma=busy_timeout(10000)"))(t)
	defer db.Close()
	rows := contract.Must(db.QueryContext(t.Context(), query))(t)
	defer rows.Close()
	for rows.Next() {
		values = append(values, "")
		require.NoError(t, rows.Scan(&values[len(values)-1]))
	}
	require.NoError(t, rows.Err())
	return values
}

const ownTables = "SELECT name FROM pragma_table_list WHERE type != 'shadow' AND name NOT GLOB 'sqlite_*' AND name NOT GLOB '*_migrations'"

func sqliteFiles(t *testing.T, stores []string) []string {
	return contract.Must(filepath.Glob(filepath.Join(settingsOf(t, stores).Data, "*.db")))(t)
}

// pastOnePage adds more records than a server is asked for at once, of each way in which they are paged.
func pastOnePage(sample []backuptest.File) []backuptest.File {
	for i, file := range sample {
		first, _, _ := strings.Cut(file.Content, "\n")
		field := map[string]string{"tombstones": "digest", "follows": "toId", "terms": "key", "list-members": "accountId"}[path.Base(path.Dir(file.Name))]
		for n := 0; n < 1010 && field != ""; n++ {
			sample[i].Content += strings.Replace(first, `"`+field+`":"`, `"`+field+`":"`+strconv.Itoa(n), 1) + "\n"
		}
	}
	return sample
}

// This is the contract of every back end's backup.go.
func TestEveryStoreGivesBackTheSampleAndAccountsForAllItsTables(t *testing.T) {
	t.Parallel()
	stores, sample := testrig.Stores(t), pastOnePage(backuptest.Sample())
	cfg, archive := settingsOf(t, stores), verified(t, backuptest.Pack(t, backuptest.WithManifest(sample)))

	t.Log("A restore that stops after its records keeps the site from starting, and can be run again.")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	_, err := app.RestoreParts(ctx, cfg, unlogged(), archive, (*app.App).BackupParts, func(p control.Progress) {
		if strings.HasPrefix(p.Stage, "recount") {
			interrupt()
		}
	})
	require.ErrorIs(t, err, context.Canceled)
	_, err = app.Open(t.Context(), cfg, unlogged())
	require.ErrorIs(t, err, backup.ErrUnfinished)
	contract.Must(app.RestoreParts(t.Context(), cfg, unlogged(), archive, (*app.App).BackupParts, unreported))(t)

	want := backuptest.Contents(t, sample)
	for _, line := range want {
		if strings.HasPrefix(line, "queued-events") || strings.HasPrefix(line, "dead-letters") {
			want = append(want, line)
		}
	}
	slices.Sort(want)
	assert.Equal(t, want, backuptest.Contents(t, backuptest.Unpack(t, backUp(t, stores, unreported))))
	_, err = app.Restore(t.Context(), cfg, unlogged(), archive, true, unreported)
	assert.ErrorContains(t, err, "not empty")

	t.Log("Every table, collection and label is either archived or left out on purpose.")
	var declared, found []string
	site := contract.Must(app.Open(t.Context(), cfg, unlogged()))(t)
	for _, part := range site.BackupParts() {
		declared = slices.Concat(declared, part.Archived, part.LeftOut)
	}
	require.NoError(t, site.Close())
	for _, file := range sqliteFiles(t, stores) {
		found = append(found, sqliteColumn(t, file, ownTables)...)
	}
	if stacktest.Enabled() {
		found = slices.Concat(mongoCollections(t, cfg), graphLabels(t))
		declared = slices.Compact(slices.Sorted(slices.Values(declared))) // The stores share one outbox.
	}
	assert.ElementsMatch(t, declared, found)
}

func mongoCollections(t *testing.T, cfg config.Config) []string {
	return contract.Must(mongotest.Database(t, cfg).ListCollectionNames(t.Context(), bson.M{"name": bson.M{"$ne": "schema"}}))(t)
}

// graphLabels reads the store's Cypher, since the server lists only the labels in use, and those of every site.
func graphLabels(t *testing.T) (labels []string) {
	for _, source := range contract.Must(filepath.Glob(filepath.Join(stacktest.Root(), "subgraphs/social/neo4j/*.go")))(t) {
		for _, match := range regexp.MustCompile(`[(\[]\w*:([A-Z]\w+)`).FindAllSubmatch(contract.Must(os.ReadFile(source))(t), -1) {
			if !strings.HasSuffix(source, "_test.go") {
				labels = append(labels, string(match[1]))
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(labels)))
}

func TestABackupOfARunningSite(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	writer, reader := site.SignUp("writer"), site.SignUp("reader")
	reader.Follow(writer)
	list := writer.Do(`mutation { createList(name: "0") { list { id } } }`).Get("createList.list.id").Str
	photo := writer.Upload(testrig.Photo(t, 64, 48))
	pictured := writer.Post("a photo", vars{"mediaIds": []string{photo}})

	// Each round writes its number to the users, the feed and the social store, in that order.
	var rounds atomic.Int64
	var writing sync.WaitGroup
	ctx, stop := context.WithCancel(t.Context())
	defer writing.Wait()
	defer stop()
	writing.Go(func() {
		for ; ctx.Err() == nil; rounds.Add(1) {
			n := strconv.FormatInt(rounds.Load()+1, 10)
			response, err := writer.Call(`mutation($n: String!, $text: String!, $list: ID!) {
				updateProfile(input: {bio: $n}) { __typename } createPost(input: {text: $text}) { __typename } renameList(id: $list, name: $n) { __typename } }`,
				vars{"n": n, "text": "@reader " + n, "list": list})
			assert.NoError(t, err)
			assert.Empty(t, response.Get("errors").Raw)
		}
	})
	awaitRounds := func(more int64) int64 {
		want := rounds.Load() + more
		testrig.Until(t, "the writer has gone on", func() bool { return rounds.Load() >= want })
		return want
	}
	before := awaitRounds(5)
	var archive bytes.Buffer
	// In the server, as it reaches the records, the site moves on and loses a photo.
	_, err := site.TryReporting(control.Task{Backup: &control.Backup{Output: &archive}}, func(p control.Progress) {
		if p.Stage == "records" && p.Done == 0 && !stacktest.Enabled() {
			writer.Delete(pictured)
			testrig.Until(t, "the photo has gone", func() bool { return len(testrig.BlobKeys(t, site.Flags, "renditions/")) == 0 })
			awaitRounds(3)
		}
	})
	require.NoError(t, err)
	stop()

	stores := embeddedStores(t)
	restoreWithSecrets(t, archive.Bytes(), site.Flags, stores)
	restored := testrig.StartOn(t, stores)
	restored.Settle()
	own := writer.At(restored.Endpoint).Do(`query($list: ID!, $photo: ID!) { me { bio posts(first: 1) { edges { node { text } } } } list(id: $list) { name } media(id: $photo) { best { url } } }`,
		vars{"list": list, "photo": photo})
	bio, name := own.Get("me.bio").Int(), own.Get("list.name").Int()
	post := contract.Must(strconv.ParseInt(strings.TrimPrefix(own.Get("me.posts.edges.0.node.text").Str, "@reader "), 10, 64))(t)
	assert.GreaterOrEqual(t, min(bio, post, name), before)
	assert.NotEmpty(t, restored.Anonymous().Fetch("GET", own.Get("media.best.url").Str, nil).Header.Get("ETag"))
	assert.Len(t, reader.At(restored.Endpoint).FeedPosts(100), int(post)+1)
	mentions := int64(len(reader.At(restored.Endpoint).FeedOf("notifications(", 100, "id")))
	assert.GreaterOrEqual(t, mentions, before)
	if !stacktest.Enabled() {
		assert.True(t, bio >= post && post >= name && name >= bio-1, "bio %d, post %d, list %d", bio, post, name)
		assert.Equal(t, post, mentions)
	}
}

func TestTheBackupCommands(t *testing.T) {
	t.Parallel()
	if stacktest.Enabled() {
		t.Skip("the servers take no part in this")
	}
	site, empty, file := testrig.Start(t), embeddedStores(t), filepath.Join(t.TempDir(), "my site.tar.gz")
	site.SignUp("author").Post("kept")
	site.Settle()
	refused := func(want string, stores []string, args ...string) {
		t.Helper()
		_, stderr, err := command(t, stores, args...)
		assert.Error(t, err, args)
		assert.Contains(t, stderr, want, args)
	}
	refused("there is no site here", empty, "backup", file)
	stdout, stderr, err := command(t, site.Flags, "backup", file)
	require.NoError(t, err, stderr)
	assert.Contains(t, stdout, "Backed up 3 records and 0 files.")
	assert.Contains(t, stderr, "records")
	refused("--overwrite", site.Flags, "backup", file)

	archive := contract.Must(os.ReadFile(file))(t)
	piped, stderr, err := command(t, site.Flags, "backup", "-")
	require.NoError(t, err, stderr)
	assert.Equal(t, backuptest.Contents(t, backuptest.Unpack(t, archive)), backuptest.Contents(t, backuptest.Unpack(t, []byte(piped))))

	secrets, others := app.SecretsFile(settingsOf(t, site.Flags)).Path, app.SecretsFile(settingsOf(t, embeddedStores(t)))
	contract.Must(others.Ensure())(t)
	cut := filepath.Join(t.TempDir(), "cut.tar.gz")
	require.NoError(t, os.WriteFile(cut, archive[:len(archive)-3], 0o600))
	refused("cut short", empty, "restore", cut, "--secrets-file", secrets)
	refused("a backup holds no secrets", empty, "restore", file)
	refused("another site's", empty, "restore", file, "--secrets-file", others.Path)
	refused("nothing is serving", site.Flags, "restore", file)
	stdout, _, _ = command(t, empty, "restore", file, "--verify-only")
	assert.Contains(t, stdout, "is whole: 3 records")
	assert.Empty(t, contract.Must(os.ReadDir(settingsOf(t, empty).Data))(t))

	stdout, stderr, err = command(t, empty, "restore", file, "--lost-secrets")
	require.NoError(t, err, stderr)
	assert.Contains(t, stdout, "Restored 3 records")
	refused("they hold accounts", empty, "restore", file, "--secrets-file", secrets)
	author := testrig.StartOn(t, empty).SignIn("author", testrig.Password)
	assert.Equal(t, "kept", author.Do(`{ me { posts { edges { node { text } } } } }`).Get("me.posts.edges.0.node.text").Str)
}

func TestBackupsAndTheWrongSecrets(t *testing.T) {
	t.Parallel()
	site, other := testrig.Start(t), embeddedStores(t)
	signUpWithEmail(site, "author", "author@example.org")
	site.Settle()
	site.Stop()
	rightFile, wrongFile := app.SecretsFile(settingsOf(t, site.Flags)), app.SecretsFile(settingsOf(t, other))
	contract.Must(wrongFile.Ensure())(t)
	_, err := app.Backup(t.Context(), settingsOf(t, other), unlogged(), io.Discard, unreported)
	require.ErrorContains(t, err, "the stores are empty")

	var archive bytes.Buffer
	misled := settingsOf(t, append(site.Flags, "--secrets-file", wrongFile.Path))
	assert.Contains(t, contract.Must(app.Backup(t.Context(), misled, unlogged(), &archive, unreported))(t), "do not open the sealed values of 1 accounts")

	for _, with := range []struct{ secrets, summary, email string }{
		{rightFile.Path, "Left out 0 emails", "author@example.org"}, {wrongFile.Path, "Left out 1 emails", ""},
	} {
		stores := append(embeddedStores(t), "--secrets-file", with.secrets)
		assert.Contains(t, contract.Must(app.Restore(t.Context(), settingsOf(t, stores), unlogged(), verified(t, archive.Bytes()), true, unreported))(t), with.summary)
		assert.Equal(t, with.email, testrig.StartOn(t, stores).SignIn("author", testrig.Password).Do(`{ me { email } }`).Get("me.email").Str)
	}
}
