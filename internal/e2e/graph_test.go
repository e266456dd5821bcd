package e2e

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"tidings/internal/testrig"
)

// listed pages through a connection one member at a time, and returns the members' ids. The query
// holds %s where the connection's paging arguments go, then %s for its selection.
func listed(c *testrig.Client, query string) []string {
	query = `query($after: String) {` + fmt.Sprintf(query, `first: 1, after: $after`, `{ edges { node { id } } pageInfo { hasNextPage endCursor } }`) + `}`
	ids := []string{}
	for position := (vars{}); ; {
		page := c.Do(query, position)
		ids = append(ids, testrig.Strings(page.Get("@dig:id"))...)
		if !page.Get("@dig:hasNextPage|0").Bool() {
			return ids
		}
		position["after"] = page.Get("@dig:endCursor|0").Str
	}
}

// atOnce runs every client's operations at the same time. None may give an error.
func atOnce(t *testing.T, clients []*testrig.Client, operations ...string) {
	t.Helper()
	var running sync.WaitGroup
	for _, c := range clients {
		for _, operation := range operations {
			running.Go(func() {
				response, err := c.Call(operation)
				assert.NoError(t, err)
				assert.Empty(t, response.Get("errors").Raw)
			})
		}
	}
	running.Wait()
}

const (
	authorsFollowers = `user(handle: "author") { followers(%s) %s }`
	standing         = `query($handle: String!) { user(handle: $handle) { followerCount followingCount viewerFollows followsViewer viewerBlocks } }`
	relationship     = `viewerFollows followsViewer viewerIsFriend viewerRequested requestedViewer viewerBlocks viewerMutes viewerMutesReposts`
)

// standsTo returns the relationship fields that are true of another account.
func standsTo(c, other *testrig.Client) []string {
	return trueFields(c.Do(`query($handle: String!) { user(handle: $handle) { `+relationship+` } }`, vars{"handle": other.Handle}).Get("user"))
}

func trueFields(user gjson.Result) []string {
	return slices.DeleteFunc(strings.Fields(relationship), func(field string) bool { return !user.Get(field).Bool() })
}

func TestFollowsAreListedAndCounted(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, early, late := site.SignUp("author"), site.SignUp("early"), site.SignUp("late")
	early.Follow(author)
	late.Follow(author, early)
	early.Follow(author)

	assert.Equal(t, []string{late.ID, early.ID}, listed(site.Anonymous(), authorsFollowers))
	assert.Equal(t, []string{early.ID, author.ID}, listed(late, `me { following(%s) %s }`))
	assert.JSONEq(t, `{"followerCount": 1, "followingCount": 1, "viewerFollows": false, "followsViewer": true, "viewerBlocks": false}`,
		author.Do(standing, vars{"handle": "early"}).Get("user").Raw)

	t.Log("the count equals the rows, however follows and unfollows race")
	follow, unfollow := testrig.ToAccount("follow", author.ID), testrig.ToAccount("unfollow", author.ID)
	for _, operations := range [][]string{{follow, unfollow, follow, unfollow, follow}, {follow, follow}, {unfollow, unfollow}} {
		atOnce(t, []*testrig.Client{early, late}, operations...)
		assert.Len(t, listed(author, authorsFollowers), int(author.Do(`{ me { followerCount } }`).Get("me.followerCount").Int()))
	}
	assert.Empty(t, listed(author, authorsFollowers))
}

func TestABlockSeversTwoAccountsUntilItIsLifted(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, blocker, blocked := site.SignUp("author"), site.SignUp("blocker"), site.SignUp("blocked")
	blocker.Follow(author, blocked)
	blocked.Follow(author, blocker)
	post := author.Post("for @blocker and @blocked")
	atOnce(t, []*testrig.Client{blocker, blocked}, testrig.ToPost("like", post))

	blocker.Do(testrig.ToAccount("block", blocked.ID))
	blocker.Do(testrig.ToAccount("block", blocked.ID))

	assert.JSONEq(t, `{"followerCount": 0, "followingCount": 1, "viewerFollows": false, "followsViewer": false, "viewerBlocks": true}`,
		blocker.Do(standing, vars{"handle": "blocked"}).Get("user").Raw)
	assert.JSONEq(t, `{"user": null, "node": null}`, blocked.Do(`query($id: ID!) { user(handle: "blocker") { id } node(id: $id) { id } }`, vars{"id": blocker.ID}).Raw)
	for _, c := range []*testrig.Client{blocker, blocked} {
		assert.Equal(t, []string{c.ID}, listed(c, authorsFollowers))
		assert.Equal(t, []string{c.ID}, listed(c, `post(id: "`+post+`") { likedBy(%s) %s }`))
		assert.Equal(t, []string{c.ID}, testrig.Strings(c.Do(`query($id: ID!) { post(id: $id) { mentions { id } } }`, vars{"id": post}).Get("post.mentions.#.id")))
		assert.JSONEq(t, `[]`, c.Do(`{ suggestedUsers { reason } }`).Get("suggestedUsers").Raw)
	}
	assert.Equal(t, "FORBIDDEN userId", blocker.Refused(testrig.ToAccount("follow", blocked.ID)))
	assert.Equal(t, blocked.Try(testrig.ToAccount("follow", "usr_none")).Body, blocked.Try(testrig.ToAccount("follow", blocker.ID)).Body)
	assert.Equal(t, []string{blocked.ID}, listed(blocker, `blockedUsers(%s) %s`))

	blocker.Do(testrig.ToAccount("unblock", blocked.ID))

	assert.Empty(t, listed(blocker, `blockedUsers(%s) %s`))
	assert.JSONEq(t, `{"followerCount": 0, "followingCount": 1, "viewerFollows": false, "followsViewer": false, "viewerBlocks": false}`,
		blocked.Do(standing, vars{"handle": "blocker"}).Get("user").Raw)
}

func TestFriendsFollowEachOther(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, reader, first, second, third := site.SignUp("author"), site.SignUp("reader"), site.SignUp("first"), site.SignUp("second"), site.SignUp("third")
	author.Follow(first, second, third, reader)
	reader.Follow(third, second, first)
	first.Follow(author, reader)
	second.Follow(author, reader)
	third.Follow(author)
	const friends, common = `user(handle: "author") { friends(%s) %s }`, `user(handle: "author") { friendsInCommon(%s) %s }`

	assert.Equal(t, []string{third.ID, second.ID, first.ID}, listed(site.Anonymous(), friends))
	assert.Equal(t, []string{second.ID, first.ID}, listed(reader, common))
	assert.Empty(t, listed(site.Anonymous(), common))
	assert.Equal(t, []string{"viewerFollows", "followsViewer", "viewerIsFriend"}, standsTo(reader, first))
	assert.Equal(t, []string{"viewerFollows"}, standsTo(reader, third))

	t.Log("lists and relationship fields batch, with private accounts among them")
	setPrivacy(third, true)
	setPrivacy(first, true)
	site.Settle()
	site.RestartUncached()
	calls := func(size int) int {
		return site.StoreCalls(reader, func() {
			edges := reader.Do(`query($size: Int) { user(handle: "author") { friends(first: $size) { edges { node { `+relationship+`
				friends { edges { node { `+relationship+` } } } friendsInCommon { edges { cursor } } } } } } }`, vars{"size": size}).Get("user.friends.edges")
			assert.Len(t, edges.Array(), size)
		})
	}
	reader.Follow(author)
	calls(2)
	assert.Equal(t, calls(2), calls(4))
	reader.Do(testrig.ToAccount("unfollow", author.ID))

	third.Do(testrig.ToAccount("block", reader.ID))
	assert.Equal(t, []string{"viewerFollows"}, toAccount(author, "removeFollower", second))
	assert.Equal(t, []string{first.ID}, listed(reader, friends))
	setPrivacy(author, true)
	assert.Empty(t, listed(reader, common))
}

func TestUnblockingCanBeRepeatedWhileTheOtherBlockStands(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	first, second := site.SignUp("first"), site.SignUp("second")
	first.Do(testrig.ToAccount("block", second.ID))
	second.Do(testrig.ToAccount("block", first.ID))

	for range 2 {
		assert.JSONEq(t, `{"user": null}`, second.Do(testrig.ToAccount("unblock", first.ID)).Get("unblock").Raw)
	}
}
