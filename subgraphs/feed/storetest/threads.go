package storetest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/subgraphs/feed"
)

func threadWalks(t *testing.T, s site) {
	ctx, root := t.Context(), s.draft("first")
	s.publish(t, root)
	reply := func(author id.ID, parent *feed.Post) *feed.Post {
		post := s.draft(author)
		post.ReplyTo = feed.Reference{PostID: parent.ID, AuthorID: parent.AuthorID}
		s.publish(t, post)
		return post
	}
	link := func(post, parent *feed.Post) feed.Link { return feed.Link{PostID: post.ID, ParentID: parent.ID} }
	above := func(post *feed.Post, levels int) []feed.Link {
		return contract.Must(s.LinksAbove(ctx, []id.ID{post.ID}, levels))(t)
	}
	below := func(queries ...page.Query) []feed.Link { return contract.Must(s.LinksBelow(ctx, queries))(t) }
	erase := func(account id.ID) {
		require.NoError(t, s.Detach(ctx, account, contract.Must(s.Referring(ctx, account, 9))(t)))
		require.NoError(t, s.ErasePosts(ctx, contract.Must(s.Authored(ctx, account, 9))(t)))
	}
	a, b, c := reply("kept", root), reply("gone", root), reply("kept", root)
	b1 := reply("gone", b)
	b2 := reply("kept", b1)
	b3 := reply("kept", b2)
	require.NoError(t, s.DeletePost(ctx, b1.ID, s.event()))

	branch := []feed.Link{link(b, root), link(b1, b), link(b2, b1), link(b3, b2)}
	assert.ElementsMatch(t, branch, above(b3, 9))
	assert.ElementsMatch(t, branch[2:], above(b3, 2))
	assert.Empty(t, above(root, 9))
	assert.ElementsMatch(t, branch[1:], contract.Must(s.LinksAbove(ctx, []id.ID{b3.ID, b2.ID}, 2))(t))
	assert.ElementsMatch(t, branch, below(page.Query{Owner: root.ID, After: b.ID.Key(), Limit: 1}))
	assert.ElementsMatch(t, []feed.Link{link(a, root), link(b3, b2)}, below(page.Query{Owner: root.ID, Limit: 1}, page.Query{Owner: b2.ID, Limit: 1}))

	erase("gone")
	assert.ElementsMatch(t, []feed.Link{link(a, root), link(c, root), link(b2, root), link(b3, b2)}, below(page.Query{Owner: root.ID, Limit: 9}))
	assert.Equal(t, feed.Reference{PostID: feed.Erased}, contract.Must(s.Posts(ctx, []id.ID{b2.ID}))(t)[0].ReplyTo)

	erase("first")
	assert.Equal(t, []feed.Link{link(b3, b2)}, above(b3, 9))
}
