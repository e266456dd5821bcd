package history

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

const (
	author, follower, stranger = 1, 2, 3
	public, restricted, reply  = 1, 2, 3
)

// story builds a history in which each thing takes 10 ms, and follows the one before.
type story struct {
	History
	now time.Duration
}

// newStory has an author's two posts, and a follower who has liked and answered the first.
func newStory() *story {
	s := &story{History: History{Accounts: 3, Grace: time.Second, Drafts: map[int]Draft{
		public: {Author: author}, restricted: {Author: author, FollowersOnly: true}, reply: {Author: follower, ReplyTo: public},
	}}}
	s.do(Follow, follower, author)
	s.do(Publish, author, public)
	s.do(Publish, author, restricted)
	s.do(Publish, follower, reply)
	s.do(Like, follower, public)
	s.wait()
	return s
}

func (s *story) tick() (start, end time.Duration) {
	s.now += 10 * time.Millisecond
	return s.now - 9*time.Millisecond, s.now
}

func (s *story) wait() { s.now += s.Grace }

func (s *story) try(w Write, outcomes ...Outcome) {
	step := len(s.Attempts)
	for _, outcome := range outcomes {
		start, end := s.tick()
		s.Attempts = append(s.Attempts, Attempt{w, step, start, end, outcome, fmt.Sprint("id", w.Target)})
	}
}

// do is a write that is acknowledged, and then has its grace.
func (s *story) do(verb Verb, actor, target int) {
	s.try(Write{verb, actor, target, 0}, Acknowledged)
	s.wait()
}

func (s *story) timed(r Read, posts []int) Read {
	r.Start, r.End = s.tick()
	for _, post := range posts {
		r.Posts = append(r.Posts, Sighting{fmt.Sprint("id", post), post})
	}
	return r
}

func (s *story) read(r Read, posts ...int)  { s.Reads = append(s.Reads, s.timed(r, posts)) }
func (s *story) audit(r Read, posts ...int) { s.Audit = append(s.Audit, s.timed(r, posts)) }

func (s *story) kinds() (kinds []Kind) {
	for _, v := range Check(&s.History) {
		kinds = append(kinds, v.Kind)
	}
	return slices.Compact(kinds)
}

func on(surface Surface, viewer int) Read { return Read{Surface: surface, Viewer: viewer, Subject: 1} }

func showing(fact Fact, value int) Read {
	return Read{Surface: Account, Viewer: author, Values: map[Fact]int{fact: value}}
}

func counting(field string, of, value int) Read {
	return Read{Surface: Account, Viewer: author, Counts: map[Counter]int{{field, of}: value}}
}

func inbox(more ...Notice) Read {
	return Read{Surface: Inbox, Viewer: author, Notices: append(more, Notice{"FOLLOW", follower, 0}, Notice{"REPLY", follower, reply})}
}

var (
	theLike = Fact{Liked, public, follower}
	liking  = Notice{"LIKE", follower, public}
	unlike  = Write{Unlike, follower, public, 0}
)

func TestEachViolationIsCaught(t *testing.T) {
	for kind, stories := range map[Kind]map[string]func(*story){
		Lost: {
			"a post, by its id":    func(s *story) { s.read(on(OnePost, stranger)) },
			"a post, in a profile": func(s *story) { s.audit(on(Profile, author), public) },
			"a like":               func(s *story) { s.read(showing(theLike, 0)) },
			"a follow":             func(s *story) { s.read(showing(Fact{Followed, author, follower}, 0)) },
			"an edit": func(s *story) {
				s.try(Write{Edit, author, public, 1}, Unknown, Acknowledged)
				s.try(Write{Edit, author, public, 2}, Acknowledged)
				s.wait()
				s.read(showing(Fact{Version, public, 0}, 1))
			},
			"a refused write that was applied": func(s *story) {
				s.try(Write{Like, stranger, restricted, 0}, Refused)
				s.read(showing(Fact{Liked, restricted, stranger}, 1))
			},
			"a refusal to take back a like of what is hidden": func(s *story) { s.do(Block, author, follower); s.try(unlike, Refused) },
			"a refusal of what is there":                      func(s *story) { s.try(Write{Like, stranger, public, 0}, Refused) },
		},
		Duplicated: {
			"a post made twice":   func(s *story) { s.read(Read{Surface: Home, Viewer: author, Posts: []Sighting{{"other", public}}}) },
			"a post listed twice": func(s *story) { s.read(on(Home, follower), public, public) },
			"a notification":      func(s *story) { s.audit(inbox(liking, liking)) },
			"an edit": func(s *story) {
				s.try(Write{Edit, author, public, 1}, Unknown, Acknowledged)
				s.read(showing(Fact{Earlier, public, 0}, 2))
			},
		},
		Exposed: {
			"to a stranger":     func(s *story) { s.read(on(Search, stranger), restricted) },
			"after its delete":  func(s *story) { s.do(Delete, author, public); s.read(on(Home, follower), public) },
			"after an unfollow": func(s *story) { s.do(Unfollow, follower, author); s.read(on(Home, follower), restricted) },
			"to the blocked":    func(s *story) { s.do(Block, author, stranger); s.read(on(OnePost, stranger), public) },
			"to the blocker":    func(s *story) { s.do(Block, stranger, author); s.read(on(Inbox, stranger), public) },
			"after a block has ended the follow": func(s *story) {
				s.do(Block, author, follower)
				s.do(Unblock, author, follower)
				s.read(on(Home, follower), restricted)
			},
			"at once, with no grace": func(s *story) {
				s.Grace = 0
				s.do(Delete, author, public)
				s.read(on(Home, follower), public)
			},
			"on a stream that is older than the block": func(s *story) {
				s.do(Block, author, follower)
				s.Drafts[4] = Draft{Author: author}
				s.do(Publish, author, 4)
				s.read(on(Event, follower), 4)
				s.Reads[0].Start = 0
			},
		},
		Miscounted: {
			"too few likes": func(s *story) { s.read(counting("likeCount", public, 0)) },
			"a retried like": func(s *story) {
				s.try(Write{Like, follower, public, 0}, Unknown, Acknowledged)
				s.read(counting("likeCount", public, 2))
			},
			"reposts":         func(s *story) { s.read(counting("repostCount", public, 1)) },
			"a deleted reply": func(s *story) { s.do(Delete, follower, reply); s.read(counting("replyCount", public, 1)) },
			"followers":       func(s *story) { s.read(counting("followerCount", author, 2)) },
			"following":       func(s *story) { s.read(counting("followingCount", follower, 0)) },
		},
		Incomplete: {
			"an unfollow": func(s *story) { s.do(Unfollow, follower, author); s.audit(on(Screen, follower), restricted, reply) },
			"an arrival":  func(s *story) { s.audit(on(Screen, follower), public, reply) },
			"a removal": func(s *story) {
				s.do(Delete, author, restricted)
				s.audit(on(Screen, follower), public, restricted, reply)
			},
			"an edit": func(s *story) {
				s.try(Write{Edit, author, public, 1}, Acknowledged)
				s.wait()
				s.audit(Read{Surface: Screen, Viewer: author, Values: map[Fact]int{{Version, public, 0}: 0}}, public, restricted)
			},
			"a delete and an unfollow": func(s *story) {
				s.do(Delete, author, restricted)
				s.do(Unfollow, follower, author)
				s.audit(on(Screen, follower), restricted, reply)
			},
		},
		Behind: {
			"a home feed": func(s *story) { s.audit(on(Home, follower), restricted, reply) },
			"a repost": func(s *story) {
				s.do(Follow, stranger, follower)
				s.do(Repost, follower, public)
				s.audit(on(Home, stranger))
			},
			"an unfollowed author": func(s *story) { s.do(Unfollow, follower, author); s.audit(on(Home, follower), public, reply) },
			"search":               func(s *story) { s.audit(on(Search, stranger), public) },
			"a notification":       func(s *story) { s.audit(inbox()) },
			"an undone like":       func(s *story) { s.do(Unlike, follower, public); s.audit(inbox(liking)) },
			"a photo":              func(s *story) { s.audit(Read{Surface: Account, Unserved: []int{public}}) },
		},
		Unrecovered: {
			"a write":       func(s *story) { s.try(unlike, Unknown, Invoked) },
			"a backlog":     func(s *story) { s.Aftermath.Backlog = 1 },
			"a dead letter": func(s *story) { s.Aftermath.DeadLetters = 1 },
			"a process":     func(s *story) { s.Aftermath.Down = []string{"worker has ended"} },
		},
	} {
		for name, tell := range stories {
			s := newStory()
			tell(s)
			assert.Equal(t, []Kind{kind}, s.kinds(), name)
		}
	}
}

func TestWhatThePromisesAllowPasses(t *testing.T) {
	for name, tell := range map[string]func(*story){
		"a whole audit": func(s *story) {
			s.audit(on(Profile, author), public, restricted)
			s.audit(on(Home, author), public, restricted)
			s.audit(on(Screen, follower), public, restricted, reply)
			s.audit(on(Search, stranger), public, reply)
			s.audit(inbox(liking), public, public)
			s.audit(counting("likeCount", public, 1))
			s.audit(counting("replyCount", public, 1))
		},
		"a deleted post, within the grace": func(s *story) {
			s.try(Write{Delete, author, public, 0}, Acknowledged)
			s.now += s.Grace - 20*time.Millisecond
			s.read(on(Home, follower), public)
		},
		"a deleted post, to a read that began before": func(s *story) {
			s.read(on(Home, follower), public)
			s.do(Delete, author, public)
			s.Reads[0].End = s.now + time.Minute
		},
		"either value, while the outcome is not known": func(s *story) {
			s.try(unlike, Unknown, Acknowledged)
			s.Attempts[len(s.Attempts)-1].Start, s.Attempts[len(s.Attempts)-1].End = time.Hour, 2*time.Hour
			s.wait()
			s.read(showing(theLike, 0))
			s.read(showing(theLike, 1))
			s.read(counting("likeCount", public, 0))
			s.read(counting("likeCount", public, 1))
		},
		"an abandoned attempt that lands after a later write": func(s *story) {
			s.try(unlike, Unknown, Acknowledged)
			s.do(Like, follower, public)
			s.read(showing(theLike, 0))
		},
		"a refusal of what is hidden":    func(s *story) { s.try(Write{Like, stranger, restricted, 0}, Refused) },
		"nothing, with an error":         func(s *story) { s.read(Read{Surface: OnePost, Viewer: author, Subject: public, Partial: true}) },
		"a short page, before the audit": func(s *story) { s.read(on(Home, follower)) },
	} {
		s := newStory()
		tell(s)
		assert.Empty(t, Check(&s.History), name)
	}
}
