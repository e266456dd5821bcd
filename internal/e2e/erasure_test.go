package e2e

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

const (
	deleteAccount = `mutation($password: String!) { deleteAccount(proof: {password: $password}) }`
	noWorker      = "--roles=gateway,users,social,media,feed,search,notifications"
)

// word returns a word that no other test uses, since sites share Solr's terms.
func word() string { return "w" + strings.ToLower(rand.Text()[:15]) }

// markedPhoto returns a JPEG with a comment in it.
func markedPhoto(t *testing.T, comment string) []byte {
	photo := testrig.Photo(t, 64, 48)
	return slices.Concat(photo[:2], []byte{0xff, 0xfe, 0, byte(len(comment) + 2)}, []byte(comment), photo[2:])
}

// store returns the name under which a scan reports one of the stores that the test runs on.
func store(embedded, server string) string {
	if stacktest.Enabled() {
		return server
	}
	return embedded
}

// awaitErasure moves the clock on until no store holds a marker.
func awaitErasure(t *testing.T, site *testrig.Site, markers ...string) {
	t.Helper()
	var found testrig.Traces
	for deadline := time.Now().Add(testrig.Patience); time.Now().Before(deadline); time.Sleep(500 * time.Millisecond) {
		if found = site.Search(markers...); len(found) == 0 {
			return
		}
		site.Advance(time.Minute)
	}
	require.Empty(t, found)
}

func TestADeletedAccountLeavesNothingEvenAfterKill9(t *testing.T) {
	t.Parallel()
	const likes = `query($id: ID!) { post(id: $id) { likeCount repostCount replyCount } }`
	site := testrig.Start(t)
	handle, name, bio, text, tag, alt, bytesOfPhoto, key, comment := word(), word(), word(), word(), word(), word(), word(), word(), word()
	leaver := signUpWithEmail(site, handle, "leaver@example.org")
	friend, fan, foe, rival := site.SignUp("friend"), site.SignUp("fan"), site.SignUp("foe"), site.SignUp("rival")
	leaver.Follow(friend)
	friend.Follow(leaver)
	fan.Follow(friend)
	leaver.Do(testrig.ToAccount("block", foe.ID))
	rival.Do(testrig.ToAccount("block", leaver.ID))
	photo := markedPhoto(t, bytesOfPhoto)
	avatar, attached, loose := leaver.Upload(photo), leaver.Upload(photo), leaver.Upload(photo)
	leaver.Do(`mutation($input: UpdateProfileInput!) { updateProfile(input: $input) { user { id } } }`, vars{"input": vars{"displayName": name, "bio": bio, "avatarId": avatar}})
	leaver.Do(`mutation($id: ID!, $alt: String) { updateMedia(input: {id: $id, altText: $alt}) { media { id } } }`, vars{"id": attached, "alt": alt})
	kept := friend.Post("a post that stays")
	post, regretted := leaver.Post(text+" @friend #"+tag, vars{"mediaIds": []string{attached}, "idempotencyKey": key}), leaver.Post(text)
	answer := leaver.Post(text, vars{"replyToId": kept})
	for i := range 210 { // More than a batch.
		leaver.Post(fmt.Sprint(text, " ", i))
	}
	for _, verb := range []string{"like", "repost"} {
		leaver.Do(testrig.ToPost(verb, kept))
		friend.Do(testrig.ToPost(verb, post))
	}
	fan.Do(testrig.ToPost("like", kept))
	reply, quote := friend.Post("a reply", vars{"replyToId": post}), fan.Post("a quote", vars{"quoteId": post})
	leaver.Do(`mutation($id: ID!, $comment: String) { reportPost(postId: $id, reason: SPAM, comment: $comment) { __typename } }`, vars{"id": quote, "comment": comment})
	leaver.Delete(regretted)
	site.Settle()
	leaver.Do(`mutation { markNotificationsRead { __typename } }`)
	for _, reader := range []*testrig.Client{leaver, friend, fan} {
		require.Contains(t, reader.FeedPosts(100), post)
	}

	// FTS5 stores only the part of a term that differs from the one before.
	text, tag = text[3:], tag[3:]
	markers := []string{handle, name, bio, text, tag, alt, bytesOfPhoto, key, comment}
	for _, of := range []string{leaver.ID, sessionOf(leaver), avatar, attached, loose, post, regretted, answer} {
		markers = append(markers, id.ID(of).Key())
	}
	account := id.ID(leaver.ID).Key()
	var found testrig.Traces
	testrig.Until(t, "the scan finds the post's words in the index", func() bool {
		found = site.Search(markers...)
		return found.In(store("search.db", "solr terms"), text)
	})
	require.Len(t, found, len(markers))
	assert.True(t, found.In(store("blobs", "s3"), bytesOfPhoto))
	for _, place := range []string{
		store("users.db", "mongo accounts"), store("feed.db", "mongo changes"), store("media.db", "mongo media"), store("social.db", "neo4j"),
		store("notifications.db", "mongo acts"), store("search.db", "solr documents"), store("queue.db", "redis"),
	} {
		assert.True(t, found.In(place, account), place)
	}

	assert.Equal(t, "BAD_USER_INPUT password", leaver.Refused(deleteAccount, vars{"password": "a wrong password"}))
	site.Stop()
	server := binary(t).Spawn(t, append([]string{"serve", "--no-rate-limits"}, site.Flags...)...)
	leaver.At(server.Endpoint).Do(deleteAccount, vars{"password": testrig.Password})
	assert.Equal(t, "UNAUTHENTICATED", leaver.At(server.Endpoint).Refused(`{ me { id } }`))
	for watcher, deadline := fan.At(server.Endpoint), time.Now().Add(testrig.Patience); watcher.Do(likes, vars{"id": kept}).Get("post.likeCount").Int() > 1; {
		require.True(t, time.Now().Before(deadline), "the erasure has not begun")
		time.Sleep(2 * time.Millisecond)
	}
	server.Kill()
	require.NotEmpty(t, site.Search(text), "the erasure was cut short")
	site.Restart()
	awaitErasure(t, site, markers...)

	friend, fan = site.SignIn("friend", testrig.Password), site.SignIn("fan", testrig.Password)
	assert.JSONEq(t, `{"likeCount": 1, "repostCount": 0, "replyCount": 0}`, fan.Do(likes, vars{"id": kept}).Get("post").Raw)
	assert.JSONEq(t, `{"followerCount": 1, "followingCount": 0}`, friend.Do(`{ me { followerCount followingCount } }`).Get("me").Raw)
	assert.Equal(t, []string{reply, kept}, friend.FeedPosts(10))
	assert.Equal(t, []string{quote, kept}, fan.FeedPosts(10), "the reply is still a reply")
	assert.JSONEq(t, `{"reply": {"text": "a reply", "replyTo": null}, "quote": {"text": "a quote", "quote": null}}`,
		fan.Do(`query($reply: ID!, $quote: ID!) { reply: post(id: $reply) { text replyTo { id } } quote: post(id: $quote) { text quote { id } } }`, vars{"reply": reply, "quote": quote}).Raw)
	assert.JSONEq(t, `[{"kind": "LIKE", "actorCount": 1}, {"kind": "FOLLOW", "actorCount": 1}]`,
		friend.Do(`{ notifications { edges { node { kind actorCount } } } }`).Get("notifications.edges.#.node").Raw)
	friend.Delete(reply)
	assert.NotEqual(t, leaver.ID, signUpWithEmail(site, handle, "leaver@example.org").ID, "the handle and the address are free")
}

func TestOpenStreamsHearThatADeletedAccountsItemsHaveGone(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	leaver, follower, stranger := site.SignUp("leaver"), site.SignUp("follower"), site.SignUp("stranger")
	follower.Follow(leaver)
	leaver.Post("mine")
	leaver.Repost(stranger.Post("another's"))
	site.Settle()
	var want []string
	for _, item := range follower.Feed(10, "id") {
		want = append(want, "REMOVED "+item.Get("id").Str)
	}
	require.Len(t, want, 2)
	stream := follower.Listen(follower.LiveCursor(), "kind itemId")

	leaver.Do(deleteAccount, vars{"password": testrig.Password})

	var got []string
	for range want {
		event := stream.Next()
		got = append(got, event.Get("kind").Str+" "+event.Get("itemId").Str)
	}
	assert.ElementsMatch(t, want, got)
}

func TestWorkThatComesLateBringsNothingBack(t *testing.T) {
	t.Parallel()
	site, text, bytesOfPhoto := testrig.Start(t, noWorker), word(), word()
	leaver, friend := site.SignUp(word()), site.SignUp("friend")
	leaver.Follow(friend)
	leaver.Post(text + " @friend")
	leaver.Do(testrig.ToPost("like", friend.Post("liked")))
	photo := markedPhoto(t, bytesOfPhoto)
	unprocessed := leaver.Fetch(http.MethodPost, "/media", photo).Get("id").Str
	account := id.ID(leaver.ID).Key()
	testrig.Until(t, "the scan finds its events in the queue", func() bool { return site.Search(account).In(store("queue.db", "activemq"), account) })
	site.Restart()

	finishUpload := stall(t, leaver, site.URL+"/media", photo)
	leaver.Do(deleteAccount, vars{"password": testrig.Password})
	awaitErasure(t, site, account, leaver.Handle, text[3:], bytesOfPhoto, id.ID(unprocessed).Key())

	require.Equal(t, http.StatusCreated, finishUpload(), "the upload has outlasted its account")
	awaitErasure(t, site, account, bytesOfPhoto)

	site.Deliver("notifications.record", events.FollowChanged{FollowerID: id.ID(leaver.ID), FolloweeID: id.ID(friend.ID), Active: true})
	site.Settle()
	require.True(t, site.Search(account).In(store("notifications.db", "mongo acts"), account), "the event has put something back")
	awaitErasure(t, site, account)
}

// stall sends the start of a request, which the server asks for once it has admitted the caller.
func stall(t *testing.T, c *testrig.Client, url string, content []byte) (finish func() (status int)) {
	body, rest := io.Pipe()
	t.Cleanup(func() { _ = rest.Close() })
	request := contract.Must(http.NewRequestWithContext(t.Context(), http.MethodPost, url, body))(t)
	request.Header = c.With("Expect", "100-continue").Header
	var status int
	var sending sync.WaitGroup
	sending.Go(func() {
		if response, err := (&http.Transport{ExpectContinueTimeout: testrig.Patience, DisableKeepAlives: true}).RoundTrip(request); err == nil {
			status = response.StatusCode
			_ = response.Body.Close()
		}
	})
	contract.Must(rest.Write(content[:2]))(t)
	return func() int {
		contract.Must(rest.Write(content[2:]))(t)
		require.NoError(t, rest.Close())
		sending.Wait()
		return status
	}
}
