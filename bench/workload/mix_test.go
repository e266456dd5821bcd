package workload_test

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"tidings/bench/workload"
	"tidings/internal/testrig"
)

func TestASiteAnswersTheMixAndAWrongFeedIsNoticed(t *testing.T) {
	site := testrig.Start(t)
	client := workload.NewClient(site.URL)
	defer client.Close()
	mix := workload.Mix{Writes: 0.7}
	for i := range 3 {
		account := site.SignUp(fmt.Sprint("viewer", i))
		mix.Viewers = append(mix.Viewers, workload.Viewer{ID: account.ID, Token: account.Token()})
		mix.Posts = append(mix.Posts, account.Post("first"))
	}
	full := workload.Mix{Viewers: mix.Viewers, Full: true}
	require.ErrorContains(t, workload.Burst{Requests: 1}.Run(t.Context(), full.On(client)).Err(), "has 1 items")

	author := mix.Viewers[0]
	_, err := client.Do(t.Context(), workload.Operation{Kind: workload.Post, Viewer: author, Text: "second"})
	require.NoError(t, err)
	feed, err := client.Do(t.Context(), workload.Operation{Kind: workload.Read, Viewer: author})
	require.NoError(t, err)
	newer, older := feed.Get("edges.0").Raw, feed.Get("edges.1").Raw
	for problem, spoil := range map[string]*strings.Replacer{
		"is there twice":        strings.NewReplacer(older, newer),
		"is below an older one": strings.NewReplacer(older, newer, newer, older),
		"lacks its author":      strings.NewReplacer(`"viewer0"`, "null"),
		"not a feed":            strings.NewReplacer(feed.Raw, "null"),
	} {
		assert.ErrorContains(t, workload.CheckFeed(gjson.Parse(spoil.Replace(feed.Raw))), problem)
	}

	require.NoError(t, workload.Burst{Requests: 150, Seed: 1}.Run(t.Context(), mix.On(client)).Err())
}

func TestASeedGivesTheSameOperations(t *testing.T) {
	mix := workload.Mix{Viewers: []workload.Viewer{{ID: "a"}, {ID: "b"}}, Posts: []string{"p"}, Writes: 0.1}
	picks := func(seed uint64) (ops [2000]workload.Operation, writes int) {
		workload.Burst{Requests: len(ops), Callers: 4, Seed: seed}.Run(t.Context(), func(_ context.Context, a workload.Arrival) error {
			ops[a.N] = mix.Pick(a)
			return nil
		})
		for _, op := range ops {
			if op.Kind != workload.Read {
				writes++
			}
		}
		return ops, writes
	}
	first, writes := picks(1)
	again, _ := picks(1)
	other, _ := picks(2)
	assert.Equal(t, first, again)
	assert.NotEqual(t, first, other)
	assert.InDelta(t, 200, writes, 50)
}

func TestAProcessIsMeasuredByItsID(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("Measuring a process needs Linux.")
	}
	bare := workload.StartBare(t)
	cost, err := workload.Measure(func() workload.Result { return workload.Burst{Requests: 100}.Run(t.Context(), bare.Ask) }, bare.PID)
	require.NoError(t, err)
	assert.Positive(t, cost.PerRequest())
	resident, err := workload.RSS(bare.PID)
	require.NoError(t, err)
	assert.Greater(t, resident, os.Getpagesize())
}
