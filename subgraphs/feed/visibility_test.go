package feed

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"tidings/internal/id"
	"tidings/internal/relation"
)

func TestWhoSeesAPost(t *testing.T) {
	for name, c := range map[string]struct {
		viewer   id.ID
		relation relation.Relation
		sees     []Visibility
	}{
		"anonymous":             {"", relation.Relation{}, []Visibility{Public}},
		"stranger":              {"other", relation.Relation{}, []Visibility{Public}},
		"followed by author":    {"other", relation.Relation{FollowedBy: true}, []Visibility{Public}},
		"follower":              {"other", relation.Relation{Following: true}, []Visibility{Public, Followers}},
		"mentioned":             {"named", relation.Relation{}, []Visibility{Public, Followers, Mentioned}},
		"author":                {"author", relation.Relation{}, []Visibility{Public, Followers, Mentioned}},
		"mentioned but blocked": {"named", relation.Relation{BlockedBy: true}, nil},
		"blocking the author":   {"named", relation.Relation{Blocking: true}, nil},
	} {
		var seen, toldOfDeletion []Visibility
		for _, visibility := range []Visibility{Public, Followers, Mentioned} {
			post := &Post{AuthorID: "author", Visibility: visibility, MentionIDs: []id.ID{"named"}}
			if judge(c.viewer, post, c.relation, false) == shown {
				seen = append(seen, visibility)
			}
			post.Deleted = true
			if judge(c.viewer, post, c.relation, false) == gone {
				toldOfDeletion = append(toldOfDeletion, visibility)
			}
		}
		assert.Equal(t, c.sees, seen, name)
		assert.Equal(t, c.sees, toldOfDeletion, name)
	}
}

func TestWhatModerationLeavesOfAPost(t *testing.T) {
	up, down := &Post{AuthorID: "author", Visibility: Followers}, &Post{AuthorID: "author", Visibility: Followers, TakenDown: true}

	assert.Equal(t, withheld, judge("author", down, relation.Relation{}, false))
	assert.Equal(t, gone, judge("other", down, relation.Relation{Following: true}, false))
	assert.Equal(t, hidden, judge("other", down, relation.Relation{}, false))
	assert.Equal(t, gone, judge("author", down, relation.Relation{Absent: true}, false))
	assert.Equal(t, gone, judge("other", up, relation.Relation{Absent: true, Following: true}, false))
	assert.Equal(t, hidden, judge("other", up, relation.Relation{Absent: true}, false))
}

func TestWhoSeesThePostsOfAPrivateAccountAndThoseForAList(t *testing.T) {
	public, forList := &Post{AuthorID: "author", Visibility: Public}, &Post{AuthorID: "author", Visibility: Listed, MentionIDs: []id.ID{"named"}}

	assert.Equal(t, hidden, judge("", public, relation.Relation{Private: true}, false))
	assert.Equal(t, hidden, judge("other", public, relation.Relation{Private: true, Requested: true}, false))
	assert.Equal(t, shown, judge("other", public, relation.Relation{Private: true, Following: true}, false))
	assert.Equal(t, hidden, judge("other", forList, relation.Relation{Following: true}, false))
	assert.Equal(t, hidden, judge("other", forList, relation.Relation{BlockedBy: true}, true))
	assert.Equal(t, shown, judge("other", forList, relation.Relation{Private: true}, true))
	assert.Equal(t, shown, judge("named", forList, relation.Relation{}, false))
}
