package e2e

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/control"
	"tidings/internal/id"
	"tidings/internal/testrig"
)

// suggested returns each suggestion's handle and reason.
func suggested(c *testrig.Client) []string {
	all := []string{}
	for _, s := range c.Do(`{ suggestedUsers(first: 100) { user { handle } reason } }`).Get("suggestedUsers").Array() {
		all = append(all, s.Get("user.handle").Str+" "+s.Get("reason").Str)
	}
	return all
}

func recommend(site *testrig.Site) string {
	site.Settle()
	return site.Run(control.Task{Job: "recommend"})
}

func TestSuggestionsSayWhy(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	reader, friend, fan, nearby, popular := site.SignUp("reader"), site.SignUp("friend"), site.SignUp("fan"), site.SignUp("nearby"), site.SignUp("popular")
	friend.Follow(nearby)
	fan.Follow(popular)
	nearby.Follow(popular)
	assert.Equal(t, []string{"popular POPULAR", "nearby POPULAR"}, suggested(reader), "a new account")
	assert.Equal(t, suggested(reader), suggested(site.Anonymous()))
	site.Settle()

	t.Log("a follow has a worker rank again, and a request does not")
	release := site.Hold("social.refresh")
	reader.Follow(friend)
	site.Settle()
	assert.Equal(t, []string{"popular POPULAR", "nearby POPULAR"}, suggested(reader))
	release()
	site.Settle()
	assert.ElementsMatch(t, []string{"nearby FOLLOWED_BY_PEOPLE_YOU_FOLLOW", "popular POPULAR"}, suggested(reader))

	t.Log("a new follower goes first at once")
	fan.Follow(reader)
	assert.Equal(t, "fan FOLLOWS_YOU", suggested(reader)[0])

	t.Log("a stored pick goes with its reason")
	friend.Do(testrig.ToAccount("unfollow", nearby.ID))
	assert.Equal(t, []string{"fan FOLLOWS_YOU", "popular POPULAR"}, suggested(reader))
}

func TestSuggestionsComeFromLikesRepliesAndTagsThatAnyoneCanSee(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	reader, author, liker, replier, tagger := site.SignUp("reader"), site.SignUp("author"), site.SignUp("liker"), site.SignUp("replier"), site.SignUp("tagger")
	discreet, hermit := site.SignUp("discreet"), site.SignUp("hermit")
	post := author.Post("in the open")
	liker.Do(testrig.ToPost("like", post))
	replier.Post("an answer", vars{"replyToId": post})
	tagger.Post("#tea")

	discreet.Post("for my followers #tea", vars{"visibility": "FOLLOWERS", "replyToId": post})
	discreet.Delete(discreet.Post("regretted #tea", vars{"replyToId": post}))
	discreet.Do(testrig.ToPost("bookmark", post))
	whisper := author.Post("for @reader and @discreet", vars{"visibility": "MENTIONED"})
	discreet.Do(testrig.ToPost("like", whisper))
	reader.Do(testrig.ToPost("like", whisper))
	hermit.Post("once in the open #tea", vars{"replyToId": post})
	setPrivacy(hermit, true)
	assert.Equal(t, "Ranked people to follow for 7 accounts.", recommend(site))
	assert.Empty(t, suggested(reader))

	act(reader, `followTag(tag: "#Tea")`)
	site.Settle()
	assert.Equal(t, []string{"tagger SIMILAR_INTERESTS"}, suggested(reader))

	reader.Do(testrig.ToPost("like", post))
	liker.Post("more #TEA")
	recommend(site)
	assert.Equal(t, []string{"liker SIMILAR_INTERESTS", "tagger SIMILAR_INTERESTS", "author SIMILAR_INTERESTS", "replier SIMILAR_INTERESTS"}, suggested(reader))
	assert.Equal(t, []string{"liker SIMILAR_INTERESTS"}, suggested(tagger))
	assert.ElementsMatch(t, []string{"author SIMILAR_INTERESTS", "liker SIMILAR_INTERESTS", "reader SIMILAR_INTERESTS"}, suggested(replier))

	setPrivacy(liker, true)
	assert.Empty(t, suggested(tagger), "its post is now hidden")

	toAccount(author, "block", reader)
	recommend(site)
	assert.Equal(t, []string{"tagger SIMILAR_INTERESTS"}, suggested(reader), "the post that it liked is now hidden from it")
}

func TestAPrivateAccountsFollowsAreAReasonOnlyForItsFollowers(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	hermit, confidant, member, asker := site.SignUp("hermit"), site.SignUp("confidant"), site.SignUp("member"), site.SignUp("asker")
	member.Follow(hermit)
	hermit.Follow(confidant)
	setPrivacy(hermit, true)
	asker.Follow(hermit)
	recommend(site)
	assert.Equal(t, []string{"confidant FOLLOWED_BY_PEOPLE_YOU_FOLLOW"}, suggested(member))
	assert.Equal(t, []string{"confidant POPULAR"}, suggested(asker), "counts are public")

	defer site.Hold("social.refresh")()
	toAccount(hermit, "removeFollower", member)
	assert.Equal(t, []string{"confidant POPULAR"}, suggested(member), "before any worker has heard")
}

func TestUnwantedAccountsAreNeverSuggested(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	reader, friend, kept := site.SignUp("reader"), site.SignUp("friend"), site.SignUp("kept")
	others := map[string]*testrig.Client{}
	for _, name := range []string{"followed", "asked", "blocked", "blocker", "muted", "dismissed"} {
		others[name] = site.SignUp(name)
		friend.Follow(others[name])
	}
	friend.Follow(kept)
	setPrivacy(others["asked"], true)
	others["dismissed"].Follow(reader)
	reader.Follow(friend)
	site.Settle()
	require.Len(t, suggested(reader), 7)
	want := []string{"kept FOLLOWED_BY_PEOPLE_YOU_FOLLOW"}

	release := site.Hold("social.refresh")
	reader.Follow(others["followed"], others["asked"])
	toAccount(reader, "block", others["blocked"])
	toAccount(others["blocker"], "block", reader)
	toAccount(reader, "mute", others["muted"])
	for range 2 {
		assert.Equal(t, []string{"followsViewer"}, toAccount(reader, "dismissSuggestion", others["dismissed"]))
	}
	assert.Equal(t, want, suggested(reader), "before any worker has heard")
	release()
	recommend(site)
	assert.Equal(t, want, suggested(reader))

	assert.Equal(t, []string{others["dismissed"].ID}, listed(reader, `dismissedSuggestions(%s) %s`))
	assert.Equal(t, "NOT_FOUND userId", reader.Refused(testrig.ToAccount("dismissSuggestion", "usr_none")))
	toAccount(reader, "restoreSuggestion", others["dismissed"])
	toAccount(reader, "unmute", others["muted"])
	site.Settle()
	assert.Empty(t, listed(reader, `dismissedSuggestions(%s) %s`))
	assert.ElementsMatch(t, append(want, "dismissed FOLLOWS_YOU", "muted FOLLOWED_BY_PEOPLE_YOU_FOLLOW"), suggested(reader))
}

func TestDismissalsAreExportedAndRankingsForgetADeletedAccount(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	leaver, reader, friend, other := site.SignUp("leaver"), site.SignUp("reader"), site.SignUp("friend"), site.SignUp("other")
	reader.Follow(friend)
	friend.Follow(leaver, other)
	leaver.Follow(reader)
	toAccount(leaver, "dismissSuggestion", other)
	toAccount(other, "dismissSuggestion", leaver)
	recommend(site)
	require.Contains(t, suggested(friend), "reader FOLLOWS_YOU")
	require.Contains(t, suggested(reader), "leaver FOLLOWS_YOU")

	body := site.Anonymous().Fetch(http.MethodGet, exportLink(leaver), nil).Body
	archive := contract.Must(zip.NewReader(bytes.NewReader(body), int64(len(body))))(t)
	assert.JSONEq(t, fmt.Sprintf(`[{"id": %q, "handle": "other"}]`, other.ID), string(contract.Must(fs.ReadFile(archive, "dismissed-suggestions.json"))(t)))

	leaver.Do(deleteAccount, vars{"password": testrig.Password})
	assert.Equal(t, []string{"other FOLLOWED_BY_PEOPLE_YOU_FOLLOW"}, suggested(reader))
	awaitErasure(t, site, id.ID(leaver.ID).Key())
	assert.Equal(t, []string{"other FOLLOWED_BY_PEOPLE_YOU_FOLLOW"}, suggested(site.SignIn("reader", testrig.Password)))
}

func TestTheCommandsEvaluateAndRankAnImportedGraph(t *testing.T) {
	t.Parallel()
	edges, stores := filepath.Join(t.TempDir(), "edges.txt"), testrig.Stores(t)
	require.NoError(t, os.WriteFile(edges, []byte("1 2\n2 3\n3 4\n4 5\n"), 0o600))
	run := func(args ...string) string {
		stdout, stderr, err := binary(t).Run(t, args...)
		require.NoError(t, err, stderr)
		return stdout
	}
	assert.Regexp(t, `(?s)Hid 2 of 8 follows.*resource-allocation.*tidings +1.0000`, run("evaluate", "graph", edges, "--undirected", "--hide=0.25"))

	run(append([]string{"import", "graph", edges, "--password", testrig.Password}, stores...)...)
	assert.Contains(t, run(append([]string{"jobs", "run", "recommend"}, stores...)...), "for 5 accounts")
	assert.Equal(t, "user3 FOLLOWED_BY_PEOPLE_YOU_FOLLOW", suggested(testrig.StartOn(t, stores).SignIn("user1", testrig.Password))[0])
}
