package notifications_test

import (
	"fmt"
	"testing"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/relation"
)

func TestLikesAndRepostsAreGroupedByPost(t *testing.T) {
	s := newSite(t)
	s.like("p", "a", 1)
	s.like("q", "a", 1)
	s.deliver(1, events.RepostChanged{PostID: "p", AuthorID: "author", UserID: "a", Active: true})
	s.markRead("")

	s.like("p", "b", 1)
	s.expect("author", "LIKE p [b a] unread", "REPOST p [a]", "LIKE q [a]")
	s.like("p", "b", 2)
	s.expect("author", "REPOST p [a]", "LIKE q [a]", "LIKE p [a]")
	s.like("p", "a", 2)
	s.expect("author", "REPOST p [a]", "LIKE q [a]")
}

func TestRepeatsAndTogglingDoNotNag(t *testing.T) {
	s := newSite(t)
	s.like("p", "a", 1)
	s.like("q", "a", 1)
	s.markRead("")
	for _, version := range []int64{1, 2, 3, 5, 4, 2} {
		s.like("p", "a", version)
	}
	s.expect("author", "LIKE q [a]", "LIKE p [a]")
}

func TestEachFollowerIsANotification(t *testing.T) {
	s := newSite(t)
	s.deliver(1, events.FollowChanged{FollowerID: "a", FolloweeID: "author", Active: true})
	s.deliver(7, events.FollowChanged{FollowerID: "b", FolloweeID: "author", Active: true})
	s.deliver(9, events.FollowChanged{FollowerID: "c", FolloweeID: "author"})
	s.deliver(4, events.FollowChanged{FollowerID: "c", FolloweeID: "author", Active: true})
	s.expect("author", "FOLLOW  [b] unread", "FOLLOW  [a] unread")
	s.expect("a")
}

func TestARequestIsGoneOnceAcceptedInAnyOrder(t *testing.T) {
	s := newSite(t)
	s.relations["a"], s.relations["b"] = relation.Relation{RequestedBy: true}, relation.Relation{RequestedBy: true}
	s.relations["author"] = relation.Relation{Following: true}
	s.deliver(1, events.FollowRequestChanged{FollowerID: "a", FolloweeID: "author", Active: true})
	s.deliver(2, events.FollowChanged{FollowerID: "b", FolloweeID: "author", Active: true, Accepted: true})
	s.deliver(1, events.FollowRequestChanged{FollowerID: "b", FolloweeID: "author", Active: true})
	s.expect("author", "FOLLOW  [b] unread", "FOLLOW_REQUEST  [a] unread")
	s.expect("b", "FOLLOW_ACCEPTED  [author] unread")

	s.deliver(2, events.FollowRequestChanged{FollowerID: "a", FolloweeID: "author"})
	s.expect("author", "FOLLOW  [b] unread")
}

func TestAPostTellsEachRecipientOnce(t *testing.T) {
	s := newSite(t)
	for range 2 {
		s.deliver(1, events.PostChanged{
			PostID: "p", AuthorID: "author", ReplyToAuthorID: "a", QuoteAuthorID: "b", MentionIDs: []id.ID{"c", "b", "a", "c", "author"},
		})
	}
	s.like("p", "author", 1)
	s.expect("a", "REPLY p [author] unread")
	s.expect("b", "QUOTE p [author] unread")
	s.expect("c", "MENTION p [author] unread")
	s.expect("author")
}

func TestOnlyFiftyMentionsAreTold(t *testing.T) {
	s := newSite(t)
	post := events.PostChanged{PostID: "p", AuthorID: "author"}
	for i := 1; i <= 51; i++ {
		post.MentionIDs = append(post.MentionIDs, id.ID(fmt.Sprint("n", i)))
	}
	s.deliver(1, post)
	s.expect("n50", "MENTION p [author] unread")
	s.expect("n51")
}

func TestDeletingAPostRemovesItsNotificationsInAnyOrder(t *testing.T) {
	s := newSite(t)
	s.like("p", "a", 1)
	s.deliver(2, events.PostChanged{PostID: "p", AuthorID: "author", Deleted: true})
	s.deliver(1, events.PostChanged{PostID: "p", AuthorID: "author", MentionIDs: []id.ID{"a"}})
	s.like("p", "b", 1)
	s.expect("author")
	s.expect("a")
}
