package e2e

import (
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/testrig"
)

func TestStreamsBelongToTheirViewers(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, friend, other := site.SignUp("author"), site.SignUp("friend"), site.SignUp("other")
	viewers := []*testrig.Client{friend, other}
	for _, viewer := range viewers {
		viewer.Follow(author)
	}
	site.Settle()
	cursor := friend.LiveCursor()
	secret := author.Post("for @friend", vars{"visibility": "MENTIONED"})
	post := author.Post("for all")
	friend.Do(testrig.ToPost("like", post))
	site.Settle()

	t.Log("the same operations at once share no answer and no cancellation")
	query := fmt.Sprintf(`{ me { handle } secret: post(id: %q) { text } post(id: %q) { viewerLiked } }`, secret, post)
	var asking sync.WaitGroup
	for i, want := range []string{
		`{"data": {"me": {"handle": "friend"}, "secret": {"text": "for @friend"}, "post": {"viewerLiked": true}}}`,
		`{"data": {"me": {"handle": "other"}, "secret": null, "post": {"viewerLiked": false}}}`,
	} {
		for range 4 {
			asking.Go(func() {
				for range 10 {
					response, err := viewers[i].Call(query)
					assert.NoError(t, err)
					assert.JSONEq(t, want, string(response.Body))
				}
			})
		}
	}
	const selection = `item { post { id viewerLiked } }`
	for range 10 {
		for _, viewer := range viewers {
			author.Subscribe(query).Drop()
			author.Listen(cursor, selection).Drop()
			stream := viewer.Listen(cursor, selection)
			event := stream.Next()
			for event.Get("item.post.id").Str != post {
				require.True(t, viewer == friend || event.Get("item.post.id").Str != secret)
				event = stream.Next()
			}
			assert.Equal(t, viewer == friend, event.Get("item.post.viewerLiked").Bool())
			stream.Drop()
		}
	}
	asking.Wait()

	t.Log("they close when the account is deleted or suspended")
	moderator := site.Staff("moderator", "moderator")
	for viewer, end := range map[*testrig.Client]func(){
		friend: func() { friend.Do(deleteAccount, vars{"password": testrig.Password}) },
		other:  func() { moderator.Do(testrig.Moderate("suspendAccount", other.ID)) },
	} {
		cursor := viewer.LiveCursor()
		socket, source := viewer.Listen(cursor, "kind"), listenOverSSE(t, site, viewer, cursor)
		end()
		assert.Equal(t, closeForbidden, socket.Closed())
		source.waitForEnd()
	}
}
