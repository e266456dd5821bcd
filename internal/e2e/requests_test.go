package e2e

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/testrig"
)

const (
	receivedRequests = `followRequests(%s) %s`
	sentRequests     = `sentFollowRequests(%s) %s`
)

func setPrivacy(c *testrig.Client, private bool) {
	c.Do(`mutation($private: Boolean) { updateProfile(input: {private: $private}) { user { id } } }`, vars{"private": private})
}

// toAccount runs a mutation on an account, and returns the relationship fields that are then true.
func toAccount(c *testrig.Client, verb string, other *testrig.Client) []string {
	user := c.Do(`mutation($id: ID!) { act: `+verb+`(userId: $id) { user { `+relationship+` } } }`, vars{"id": other.ID}).Get("act.user")
	return trueFields(user)
}

func TestAPrivateAccountApprovesItsFollowers(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, friend, asker, stranger := site.SignUp("author"), site.SignUp("friend"), site.SignUp("asker"), site.SignUp("stranger")
	friend.Follow(author)
	author.Follow(friend)
	site.Settle()
	assert.False(t, stranger.Do(`{ user(handle: "author") { private } }`).Get("user.private").Bool())
	setPrivacy(author, true)
	author.Do(`mutation { updateProfile(input: {bio: "shy", private: null}) { user { id } } }`)

	t.Log("a follow is a request, which shows nothing")
	for range 2 {
		assert.Equal(t, []string{"viewerRequested"}, toAccount(asker, "follow", author))
	}
	site.Settle()
	assert.Equal(t, []string{"requestedViewer"}, standsTo(author, asker))
	assert.Equal(t, []string{asker.ID}, listed(author, receivedRequests))
	assert.Equal(t, []string{author.ID}, listed(asker, sentRequests))
	assert.Equal(t, []string{"FOLLOW_REQUEST asker", "FOLLOW friend"}, inbox(author))
	const lists = `{ user(handle: "author") { private followerCount followingCount
		followers { edges { node { id } } } following { edges { node { id } } } friends { edges { node { id } } } } }`
	for _, c := range []*testrig.Client{asker, stranger, site.Anonymous()} {
		assert.JSONEq(t, `{"private": true, "followerCount": 1, "followingCount": 1,
			"followers": {"edges": []}, "following": {"edges": []}, "friends": {"edges": []}}`, c.Do(lists).Get("user").Raw)
	}
	for _, c := range []*testrig.Client{author, friend} {
		assert.Equal(t, []string{friend.ID, friend.ID, friend.ID}, testrig.Strings(c.Do(lists).Get("@dig:id")))
	}
	const suggestions = `{ suggestedUsers { user { handle } reason } }`
	assert.JSONEq(t, `[{"user": {"handle": "friend"}, "reason": "POPULAR"}]`, asker.Do(suggestions).Get("suggestedUsers").Raw)

	t.Log("cancelling, rejecting and blocking each end it")
	for _, end := range []struct {
		by, of *testrig.Client
		verb   string
	}{{asker, author, "unfollow"}, {author, asker, "rejectFollowRequest"}, {asker, author, "block"}, {author, asker, "block"}} {
		require.Equal(t, []string{"viewerRequested"}, toAccount(asker, "follow", author))
		site.Settle()
		require.Contains(t, inbox(author), "FOLLOW_REQUEST asker")
		toAccount(end.by, end.verb, end.of)
		toAccount(end.by, end.verb, end.of)
		assert.Empty(t, toAccount(end.by, "unblock", end.of), end.verb)
		assert.Equal(t, []string{"FOLLOW friend"}, inbox(author), end.verb)
		assert.Empty(t, listed(author, receivedRequests), end.verb)
		assert.Equal(t, "NOT_FOUND userId", author.Refused(testrig.ToAccount("acceptFollowRequest", asker.ID)), end.verb)
	}

	t.Log("accepting opens the lists, and removing closes them")
	asker.Follow(author)
	assert.Equal(t, "NOT_FOUND userId", asker.Refused(testrig.ToAccount("acceptFollowRequest", author.ID)))
	for range 2 {
		assert.Equal(t, []string{"followsViewer"}, toAccount(author, "acceptFollowRequest", asker))
	}
	assert.Equal(t, []string{"followsViewer"}, toAccount(author, "rejectFollowRequest", asker))
	site.Settle()
	assert.Equal(t, []string{"FOLLOW asker", "FOLLOW friend"}, inbox(author))
	assert.Equal(t, []string{"FOLLOW_ACCEPTED author"}, inbox(asker))
	assert.Equal(t, []string{asker.ID, friend.ID}, listed(asker, authorsFollowers))
	assert.Equal(t, "FOLLOWED_BY_PEOPLE_YOU_FOLLOW", asker.Do(suggestions).Get("suggestedUsers.0.reason").Str)
	for range 2 {
		assert.Empty(t, toAccount(author, "removeFollower", asker))
	}
	site.Settle()
	assert.Empty(t, listed(asker, authorsFollowers))
	assert.Empty(t, inbox(asker))

	t.Log("the count equals the rows, however requests, answers and removals race")
	follow, unfollow := testrig.ToAccount("follow", author.ID), testrig.ToAccount("unfollow", author.ID)
	for range 3 {
		asker.Follow(author)
		stranger.Follow(author)
		var answering sync.WaitGroup
		for _, other := range []*testrig.Client{asker, stranger} {
			for _, verb := range []string{"acceptFollowRequest", "removeFollower", "acceptFollowRequest", "rejectFollowRequest"} {
				answering.Go(func() {
					response, err := author.Call(testrig.ToAccount(verb, other.ID))
					assert.NoError(t, err)
					assert.Contains(t, []string{"", "NOT_FOUND"}, response.Get("errors.0.extensions.code").Str)
				})
			}
		}
		atOnce(t, []*testrig.Client{asker, stranger}, follow, unfollow, follow)
		answering.Wait()
		followers := listed(author, authorsFollowers)
		assert.Len(t, followers, int(author.Do(`{ me { followerCount } }`).Get("me.followerCount").Int()))
		for _, waiting := range listed(author, receivedRequests) {
			assert.NotContains(t, followers, waiting)
		}
	}

	t.Log("going public accepts what is pending")
	for _, c := range []*testrig.Client{asker, stranger} {
		c.Do(unfollow)
		c.Do(follow)
	}
	require.Equal(t, []string{stranger.ID, asker.ID}, listed(author, receivedRequests))
	setPrivacy(author, false)
	site.Settle()
	assert.Empty(t, listed(author, receivedRequests))
	assert.ElementsMatch(t, []string{stranger.ID, asker.ID, friend.ID}, listed(site.Anonymous(), authorsFollowers))
	assert.ElementsMatch(t, []string{"FOLLOW stranger", "FOLLOW asker", "FOLLOW friend"}, inbox(author))
	assert.Equal(t, []string{"FOLLOW_ACCEPTED author"}, inbox(stranger))
}
