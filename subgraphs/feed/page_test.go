package feed

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"tidings/internal/id"
	"tidings/internal/page"
)

func TestAPageThatRunsOutOfRoundsCarriesTheTopToItsEnd(t *testing.T) {
	w := &walk{top: "9", last: "2", placed: map[id.ID]string{"post": "7"}}
	short := page.Page[*Item]{
		Items: []page.Item[*Item]{{Cursor: Cursors.Cursor("7"), Node: &Item{Post: &Post{ID: "post"}}}},
		Info:  page.Info{StartCursor: new(Cursors.Cursor("7")), EndCursor: new(Cursors.Cursor("2"))},
	}
	w.carryTop(short, true)
	assert.Equal(t, Cursors.Cursor("7/7"), short.Items[0].Cursor)
	assert.Equal(t, page.Info{StartCursor: new(Cursors.Cursor("7/7")), EndCursor: new(Cursors.Cursor("2/7"))}, short.Info)

	w.last = "1"
	empty := page.Page[*Item]{Info: page.Info{EndCursor: new(Cursors.Cursor("1"))}}
	w.carryTop(empty, false)
	assert.Equal(t, page.Info{EndCursor: new(Cursors.Cursor("1/7"))}, empty.Info)
}
