package search_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"tidings/internal/id"
	"tidings/internal/relation"
)

func TestTypeAhead(t *testing.T) {
	s := newSite(t)
	s.name("author", "Réader of Night Books")
	s.name("Reader2", "Second")
	s.name("reader", "First Reader")
	s.name("a_reader", "東京の読者 🦉")
	s.name("___", "Blank")
	s.name("spaced", "山田 太郎")
	for query, want := range map[string][]id.ID{
		"reader":   {"reader", "Reader2", "a_reader", "author"},
		" ＠READ ":  {"reader", "Reader2", "a_reader", "author"},
		"@reader2": {"Reader2"},
		"a_r":      {"a_reader", "author"},
		"boo nig":  {"author"},
		"京":        {"a_reader"},
		"読者 東京":    {"a_reader"},
		"🦉":        {"a_reader"},
		"@__":      {"___"},
		"山田太":      {"spaced"},
		"山田 太郎":    {"spaced"},
		"京東":       nil,
		"eader":    nil,
		"@":        nil,
		"*:*":      nil,
	} {
		for _, size := range []int{1, 3, 20} {
			assert.Equal(t, want, s.all(s.FindProfiles, query, size), "%q in pages of %d", query, size)
		}
	}
}

func TestARenamedAccountIsFoundByItsNewName(t *testing.T) {
	s := newSite(t)
	s.name("author", "Lark")
	s.name("author", "Owl")
	assert.Empty(t, s.all(s.FindProfiles, "lark", 20))
	assert.Equal(t, []id.ID{"author"}, s.all(s.FindProfiles, "owl", 20))
}

func TestBlockedAccountsAreNotListed(t *testing.T) {
	s := newSite(t)
	for _, handle := range []id.ID{"user1", "user2", "user3", "user4"} {
		s.name(handle, "")
	}
	s.relations["user1"] = relation.Relation{Blocking: true}
	s.relations["user3"] = relation.Relation{BlockedBy: true}
	assert.Equal(t, []id.ID{"user2", "user4"}, s.all(s.FindProfiles, "user", 1))
}

func TestFollowedAccountsComeFirst(t *testing.T) {
	s := newSite(t)
	for handle, name := range map[id.ID]string{"read": "", "reader": "", "ready": "", "author": "Well Read", "critic": "Reads", "other": ""} {
		s.name(handle, name)
	}
	s.viewer.UserID, s.interests.Followees = "viewer", []id.ID{"other", "critic", "ready"}
	for _, size := range []int{1, 2, 20} {
		assert.Equal(t, []id.ID{"ready", "critic", "read", "reader", "author"}, s.all(s.FindProfiles, "read", size))
	}
}
