package config_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/config"
)

func file(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "tidings.toml")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestFlagsWinThenVariablesThenTheFile(t *testing.T) {
	t.Setenv("TIDINGS_CONFIG", file(t, "\ufeff"+`roles = ["gateway", "worker"]
no_rate_limits = true
[subgraph]
feed = "http://127.0.0.1:7481/graphql"
[feed]
push_limit = 1
timeline_length = 1
replay_events = 1
replay_age = "2h"
`))
	t.Setenv("TIDINGS_FEED_PUSH_LIMIT", "2")
	t.Setenv("TIDINGS_FEED_TIMELINE_LENGTH", "2")

	c, err := config.Parse("--feed-push-limit=3")

	require.NoError(t, err)
	assert.Equal(t, config.Feed{PushLimit: 3, PushChunk: 500, TimelineLength: 2, ReplayEvents: 1, ReplayAge: 2 * time.Hour, TimelineIdle: 48 * time.Hour}, c.Feed)
	assert.True(t, c.NoRateLimits)
	assert.True(t, c.Has(config.Worker))
	assert.False(t, c.Has("feed"))
	assert.Equal(t, map[string]string{"feed": "http://127.0.0.1:7481/graphql"}, c.Subgraphs)
}

func TestABadSettingIsNamed(t *testing.T) {
	for content, want := range map[string]string{
		"[feed]\npush_limt = 5":                       "feed.push_limt: did you mean feed.push_limit?",
		"[fead]\npush_limit = 5":                      "did you mean feed.push_limit?",
		"[mongo]\nurl = 'x'":                          "did you mean mongo.uri?",
		"lisen = ':80'\ndemmo = true":                 "did you mean demo?\nthere is no setting called lisen: did you mean listen?",
		"[feed]\nlisten = ':80'":                      "move listen above the first [table]",
		"push_limit = 5":                              "did you mean feed.push_limit?",
		"colour = 'red'":                              "colour: tidings serve --help lists",
		"feed_push_limit = 1\n[feed]\npush_limit = 2": "feed.push_limit is set twice",
		"demo = true\nlisten = :80":                   "line 2",
		"[feed]\nreplay_age = 90":                     "--feed-replay-age",
		"[feed]\ntimeline_length = 0":                 "--feed-timeline-length must be at least 1",
		`public_url = "example.org"`:                  "--public-url",
		`roles = ["gatway"]`:                          "gatway",
	} {
		_, err := config.Parse("--config", file(t, content))
		assert.ErrorContains(t, err, want, content)
	}
}
