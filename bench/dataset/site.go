// Package dataset owns the community that benchmarks run on: the Slashdot graph, three stars whom most of it
// follows, and a million posts, or a part of that. It writes records straight into the stores, as a restore does,
// and keeps the site for later runs. It makes no search index, notifications, passwords or media files.
package dataset

import (
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"tidings/bench/workload"
	"tidings/internal/app"
	"tidings/internal/auth"
	"tidings/internal/config"
	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/secrets"
	"tidings/internal/stacktest"
)

const (
	// edition is in the names of kept sites. Raise it when a recipe gives other records.
	edition = 1

	pushLimit   = 10_000
	targetPosts = 2000
)

// The sizes that the benchmarks use, as the number of parts of which Open takes one.
const (
	Full  = 1
	Tenth = 10
)

// Site is a community in its stores.
type Site struct {
	// Flags name the stores, for `tidings serve` or testrig.StartOn.
	Flags []string
	// Config is what they come to.
	Config config.Config
	Contents

	tokens *auth.Tokens
}

// Contents is what a Site was filled with. Benchmarks that write add to it.
type Contents struct {
	Accounts, Follows, Posts int
	// Fans have a login session and a full page, and are in no order.
	Fans []auth.Viewer
	// Newest are the latest posts, and Texts what they say.
	Newest, Texts []string
	// Seeds is how many NewSeed has given.
	Seeds uint64
}

// Open returns one part in so many of the data set, on the embedded stores or with TIDINGS_TEST_CLUSTER on the servers.
// It builds it unless .tools/bench shows that it has been, and skips the test if that needs samples that are missing.
func Open(t testing.TB, parts int) *Site {
	t.Helper()
	name, flags := fmt.Sprintf("bench_v%d_1in%d", edition, parts), []string{}
	if stacktest.Enabled() {
		name += "_cluster"
		flags = []string{"--config", filepath.Join(stacktest.Root(), "deploy", "local", "tidings.toml"), "--site", name}
	}
	// The stars are pulled, and all others pushed, at any size.
	flags = append(flags, "--data", filepath.Join(stacktest.Root(), ".tools", "bench", name), "--media-ffmpeg", "none", "--feed-push-limit", fmt.Sprint(pushLimit/parts))
	return Fill(t, flags, func() Recipe { return Slashdot(t, parts) })
}

// Fill loads a recipe into the stores that the flags name, unless they hold it. Nothing may be serving them.
func Fill(t testing.TB, flags []string, recipe func() Recipe) *Site {
	t.Helper()
	s := &Site{Flags: slices.Clip(flags), Config: contract.Must(config.Parse(flags...))(t)}
	require.NoError(t, os.MkdirAll(s.Config.Data, 0o700))
	keys := contract.Must(app.SecretsFile(s.Config).Ensure())(t)
	s.tokens = auth.NewTokens(keys.Key(secrets.AccessTokens), 24*time.Hour, time.Now)

	stores := openStores(t, s.Config)
	defer stores.close(t)
	// An empty round puts off the next for hours. Without it, a worker would soon rank everyone's suggestions.
	last := contract.Must(stores.social.Round(t.Context()))(t)
	require.NoError(t, stores.social.StartRound(t.Context(), last.Key, id.NewSource(time.Now).Key(), nil))
	progress := contract.Must(stores.feed.Markers(t.Context(), progressOwner))(t)
	if kept, err := os.ReadFile(s.contentsPath()); err == nil && progress[finished] != "" {
		require.NoError(t, json.Unmarshal(kept, &s.Contents))
		return s
	}
	c := recipe().community()
	ctx, stop := signal.NotifyContext(t.Context(), os.Interrupt, syscall.SIGTERM) // A caller may be catching these, to clean up.
	defer stop()
	require.NoError(t, load{stores, c, progress, t.Output()}.run(ctx))
	s.Contents = c.contents()
	s.save(t)
	return s
}

func (c *community) contents() Contents {
	all := Contents{Accounts: len(c.accounts), Follows: len(c.follows), Posts: len(c.posts)}
	for _, i := range c.fans {
		all.Fans = append(all.Fans, auth.Viewer{UserID: c.accounts[i].ID, SessionID: c.sessions[i].ID})
	}
	for _, post := range c.posts[max(len(c.posts)-targetPosts, 0):] {
		all.Newest, all.Texts = append(all.Newest, string(post.ID)), append(all.Texts, post.Text)
	}
	return all
}

func (s *Site) contentsPath() string { return filepath.Join(s.Config.Data, "contents.json") }

func (s *Site) save(t testing.TB) {
	require.NoError(t, os.WriteFile(s.contentsPath(), contract.Must(json.Marshal(s.Contents))(t), 0o600))
}

// Mix returns the workload of the first so many fans, each with an access token, and with a share of writes.
func (s *Site) Mix(t testing.TB, viewers int, writes float64) workload.Mix {
	require.LessOrEqual(t, viewers, len(s.Fans), "the site has too few accounts")
	mix := workload.Mix{Writes: writes, Posts: s.Newest, Texts: s.Texts, Full: true}
	for _, fan := range s.Fans[:viewers] {
		token, _, err := s.tokens.Issue(fan)
		require.NoError(t, err)
		mix.Viewers = append(mix.Viewers, workload.Viewer{ID: string(fan.UserID), Token: token})
	}
	return mix
}

// NewSeed returns the next of a sequence that is kept with the site. A run that writes needs one: with an
// earlier run's seed it would repeat writes that are stored already, and those cost less.
func (s *Site) NewSeed(t testing.TB) uint64 {
	s.Seeds++
	s.save(t)
	return s.Seeds
}
