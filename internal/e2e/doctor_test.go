package e2e

import (
	"crypto/sha256"
	"database/sql"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/app"
	"tidings/internal/config"
	"tidings/internal/contract"
	"tidings/internal/doctor"
	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

// diagnose returns the doctor's report as one line, with single spaces.
func diagnose(t *testing.T, now time.Time, flags ...string) (string, error) {
	t.Helper()
	cfg, _ := config.Parse(flags...) // The doctor is to find what is wrong with them.
	var report strings.Builder
	checks := app.Checks(cfg, app.Options{Log: slog.New(slog.DiscardHandler), Now: func() time.Time { return now }})
	err := doctor.Report(t.Context(), &report, checks, testrig.Patience, doctor.Secrets(cfg))
	return strings.Join(strings.Fields(report.String()), " "), err
}

func TestTheDoctorPassesARunningSite(t *testing.T) {
	t.Parallel()
	mailbox := testrig.NewMailbox(t)
	site := testrig.Start(t, mailbox.Flags...)
	site.SignUp("before")
	want := []string{"users.db", "social.db", "media.db", "feed.db", "search.db", "notifications.db", "queue.db", "blobs"}
	if stacktest.Enabled() {
		want = []string{"MongoDB", "Neo4j", "Redis", "S3", "ActiveMQ", "Solr"}
	}

	report, problems, err := binary(t).Run(t, slices.Concat([]string{"doctor", "--timeout", "2m"}, site.Flags, mailbox.Flags)...)

	require.NoError(t, err, report+problems)
	for _, name := range append(want, "settings", "secrets", "mail", "FFmpeg") {
		assert.Regexp(t, `(?m)^(ok|warn) +`+name+` `, report)
	}
	assert.NotContains(t, report, "migrated")
	site.SignUp("after")
}

func TestTheDoctorFindsDamageAndChangesNothing(t *testing.T) {
	t.Parallel()
	data := filepath.Join(t.TempDir(), "data")
	flags := []string{"--data", data, "--media-ffmpeg", "none"}
	report, err := diagnose(t, time.Now(), flags...)
	require.NoError(t, err, report)
	require.NoDirExists(t, data)

	site := contract.Must(app.Open(t.Context(), contract.Must(config.Parse(flags...))(t), app.Options{Log: slog.New(slog.DiscardHandler), Now: time.Now}))(t)
	require.NoError(t, site.Close())
	for file, statement := range map[string]string{
		"feed.db":          "INSERT INTO feed_migrations (version_id, is_applied) VALUES (999, 1)",
		"notifications.db": "DELETE FROM notifications_migrations",
	} {
		db := contract.Must(sql.Open("sqlite", filepath.Join(data, file)))(t)
		contract.Must(db.ExecContext(t.Context(), statement))(t)
		require.NoError(t, db.Close())
	}
	pages := contract.Must(os.OpenFile(filepath.Join(data, "social.db"), os.O_WRONLY, 0))(t)
	contract.Must(pages.WriteAt([]byte(strings.Repeat("rot ", 1024)), 5*4096))(t)
	require.NoError(t, pages.Close())
	require.NoError(t, os.WriteFile(filepath.Join(data, "media.db"), []byte(strings.Repeat("not SQLite ", 100)), 0o600))
	require.NoError(t, os.Remove(filepath.Join(data, "queue.db")))
	require.NoError(t, os.Remove(filepath.Join(data, "secrets.json")))
	before := digests(t, data)

	report, err = diagnose(t, time.Now(), flags...)

	require.ErrorContains(t, err, "4 of the", report)
	for _, want := range []string{
		"ok users.db is sound ok", "ok notifications.db is sound, and will be migrated", "warn queue.db is missing",
		"FAIL feed.db a later release has written the feed tables → Upgrade", "FAIL social.db it is damaged",
		"FAIL media.db file is not a database", "FAIL secrets", "Put the site's file back",
	} {
		assert.Contains(t, report, want)
	}
	assert.Equal(t, before, digests(t, data))
}

func digests(t *testing.T, folder string) map[string][sha256.Size]byte {
	sums, files := map[string][sha256.Size]byte{}, os.DirFS(folder)
	require.NoError(t, fs.WalkDir(files, ".", func(path string, _ fs.DirEntry, err error) error {
		content, _ := fs.ReadFile(files, path) // A folder has none.
		sums[path] = sha256.Sum256(content)
		return err
	}))
	return sums
}

func TestTheDoctorSaysHowToMendASetting(t *testing.T) {
	t.Parallel()
	certificate, junk := testrig.Certificate(t), tempFile(t, "junk", "junk")
	for _, c := range []struct {
		want  string
		later time.Duration
		flags []string
	}{
		{"FAIL settings a store is on solr, so --solr-urls is needed", 0, []string{"--stores-search=solr"}},
		{"FAIL settings --listen: address 7480: missing port", 0, []string{"--listen=7480"}},
		{"FAIL settings --admin-listen: address 7481: missing port", 0, []string{"--admin-listen=7481"}},
		{"→ Set --public-url", 0, []string{"--listen=:7480"}},
		{"→ Choose another with --data", 0, []string{"--data", junk}},
		{"FAIL FFmpeg --media-ffmpeg:", 0, []string{"--media-ffmpeg", junk}},
		{"FAIL supergraph", 0, []string{"--supergraph", junk}},
		{"FAIL push keys --push-fcm-key-file:", 0, []string{"--push-fcm-key-file", junk}},
		{"FAIL certificate tls:", 0, []string{"--tls-cert-file", junk}},
		{"warn certificate expires on", 0, []string{"--tls-cert-file", certificate}},
		{"FAIL MQTT certificate expired on", 48 * time.Hour, []string{"--mqtt-tls-cert-file", certificate}},
		{"→ Correct --smtp-username and --smtp-password", 0, append(testrig.NewMailbox(t).Flags, "--smtp-password=wrong")},
		{"--smtp-tls-ca-file holds", 0, append(testrig.NewMailbox(t).Flags, "--smtp-tls-ca-file", certificate)},
	} {
		report, err := diagnose(t, time.Now().Add(c.later), append([]string{"--data", t.TempDir(), "--media-ffmpeg=none"}, c.flags...)...)
		assert.Contains(t, report, c.want)
		assert.Equal(t, strings.Contains(report, "FAIL"), err != nil, report)
	}
}

func TestTheDoctorFindsFFmpeg(t *testing.T) {
	t.Parallel()
	path := stacktest.FFmpeg(t)
	report, err := diagnose(t, time.Now(), "--data", t.TempDir(), "--media-ffmpeg", path)
	require.NoError(t, err)
	assert.Contains(t, report, "ok FFmpeg "+path+", version 9")
}

func TestTheDoctorNamesEachServerThatIsDown(t *testing.T) {
	t.Parallel()
	closed := "127.0.0.1:" + freePort(t)
	report, problems, err := binary(t).Run(t, "doctor", "--config", filepath.Join(stacktest.Root(), "deploy", "local", "tidings.toml"),
		"--timeout=2m", "--media-ffmpeg=none", "--mongo-uri=mongodb://site:hidden-word@"+closed+"/?serverSelectionTimeoutMS=500", "--neo4j-uris=neo4j://"+closed,
		"--redis-addresses="+closed, "--s3-endpoint=http://"+closed, "--activemq-addresses="+closed, "--solr-urls=http://site:hidden-word@"+closed+"/solr")

	require.Error(t, err)
	assert.Contains(t, problems, "6 of the")
	for _, flag := range []string{"mongo-uri", "neo4j-uris", "redis-addresses", "s3-endpoint", "activemq-addresses", "solr-urls"} {
		assert.Regexp(t, "Start it, .*or correct --"+flag, report)
	}
	assert.NotRegexp(t, "hidden-word|local-stack", report+problems)
}

func TestTheDoctorNamesAWrongLogin(t *testing.T) {
	t.Parallel()
	report, err := diagnose(t, time.Now(), append(stacktest.Flags(t), "--data", t.TempDir(), "--media-ffmpeg=none",
		"--mongo-username=nobody", "--mongo-password=hidden-word", "--neo4j-username=nobody", "--redis-username=nobody", "--redis-password=hidden-word",
		"--s3-secret-access-key=hidden-word", "--activemq-password=hidden-word")...)

	require.ErrorContains(t, err, "5 of the", report)
	for _, flag := range []string{"mongo-username", "neo4j-username", "redis-username", "s3-access-key-id", "activemq-username"} {
		assert.Contains(t, report, "→ Correct --"+flag)
	}
	assert.NotContains(t, report, "hidden-word")
}
