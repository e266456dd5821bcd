package history

import (
	"slices"
	"time"
)

// truth is ordered so that min is "and", and max is "or".
type truth int

const (
	no truth = iota
	maybe
	yes
)

func not(t truth) truth { return yes - t }

func known(is bool) truth {
	if is {
		return yes
	}
	return no
}

// model is the product's rules, over all that the site may have held during a span of time.
type model struct {
	*History
	facts    assignments
	from, to time.Duration
}

func (m model) holds(p Property, of, by int) truth {
	values := m.facts.possible(Fact{p, of, by}, m.from, m.to)
	if len(values) > 1 {
		return maybe
	}
	return known(slices.Contains(values, 1))
}

func (m model) stands(post int) truth {
	return min(m.holds(Published, post, 0), not(m.holds(Deleted, post, 0)))
}

func (m model) blocked(a, b int) truth { return max(m.holds(Blocked, a, b), m.holds(Blocked, b, a)) }

func (m model) hears(viewer, account int) truth {
	return max(known(viewer == account), m.holds(Followed, account, viewer))
}

func (m model) visible(viewer, post int) truth {
	draft := m.Drafts[post]
	return min(m.stands(post), not(m.blocked(viewer, draft.Author)), max(known(!draft.FollowersOnly), m.hears(viewer, draft.Author)))
}

// belongs tells whether the list that a read asks for has a post.
func (m model) belongs(r Read, post int) truth {
	draft := m.Drafts[post]
	var listed truth
	switch r.Surface {
	case Search:
		listed = yes
	case Profile:
		listed = max(known(draft.Author == r.Subject), m.holds(Reposted, post, r.Subject))
	default:
		listed = m.hears(r.Viewer, draft.Author)
		if draft.ReplyTo != 0 && draft.Author != r.Viewer {
			listed = min(listed, m.hears(r.Viewer, m.Drafts[draft.ReplyTo].Author))
		}
		for account := 1; account <= m.Accounts; account++ {
			listed = max(listed, min(m.holds(Followed, account, r.Viewer), m.holds(Reposted, post, account)))
		}
	}
	return min(listed, m.visible(r.Viewer, post))
}

// notices returns those that a recipient has, or may have.
func (m model) notices(recipient int) map[Notice]truth {
	all := map[Notice]truth{}
	for actor := 1; actor <= m.Accounts; actor++ {
		if actor == recipient {
			continue
		}
		welcome := not(m.blocked(actor, recipient))
		all[Notice{"FOLLOW", actor, 0}] = min(welcome, m.holds(Followed, recipient, actor))
		for post, draft := range m.Drafts {
			if draft.Author == recipient {
				all[Notice{"LIKE", actor, post}] = min(welcome, m.stands(post), m.holds(Liked, post, actor))
				all[Notice{"REPOST", actor, post}] = min(welcome, m.stands(post), m.holds(Reposted, post, actor))
			} else if draft.Author == actor && m.Drafts[draft.ReplyTo].Author == recipient {
				all[Notice{"REPLY", actor, post}] = m.visible(recipient, post)
			}
		}
	}
	return all
}

// allows tells whether the site has no reason to refuse a write.
func (m model) allows(w Write) truth {
	switch parent := m.Drafts[w.Target].ReplyTo; {
	case w.Verb == Publish && parent != 0:
		return m.visible(w.Actor, parent)
	case w.Verb == Edit, w.Verb == Like, w.Verb == Repost:
		return m.visible(w.Actor, w.Target)
	case w.Verb == Unlike:
		return max(m.visible(w.Actor, w.Target), m.holds(Liked, w.Target, w.Actor))
	case w.Verb == UndoRepost:
		return max(m.visible(w.Actor, w.Target), m.holds(Reposted, w.Target, w.Actor))
	case w.Verb == Follow, w.Verb == Unfollow:
		return not(m.blocked(w.Actor, w.Target))
	default:
		return yes
	}
}

// Counter is a count of a post's or an account's, by the name of its field.
type Counter struct {
	Field string
	Of    int
}

// bounds are equal unless some write's outcome, or its order with the read, is not known.
func (m model) bounds(c Counter) (least, most int) {
	count := func(t truth) {
		if t == yes {
			least++
		}
		if t != no {
			most++
		}
	}
	for account := 1; account <= m.Accounts; account++ {
		switch c.Field {
		case "likeCount":
			count(m.holds(Liked, c.Of, account))
		case "repostCount":
			count(m.holds(Reposted, c.Of, account))
		case "followerCount":
			count(m.holds(Followed, c.Of, account))
		case "followingCount":
			count(m.holds(Followed, account, c.Of))
		}
	}
	for post, draft := range m.Drafts {
		if c.Field == "replyCount" && draft.ReplyTo == c.Of && !draft.FollowersOnly {
			count(m.stands(post))
		}
	}
	return least, most
}
