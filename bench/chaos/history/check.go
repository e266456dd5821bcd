package history

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Kind is the promise that a Violation breaks.
type Kind string

// The kinds of Violation.
const (
	Lost        Kind = "lost"       // An answer lacks an acknowledged write, or shows one that was never made.
	Duplicated  Kind = "duplicated" // Something was made or listed twice.
	Exposed     Kind = "exposed"    // A post was shown to someone who may not see it.
	Miscounted  Kind = "miscounted"
	Incomplete  Kind = "incomplete" // A stream left something out, and sent no GAP.
	Behind      Kind = "behind"     // Derived data has not caught up.
	Unrecovered Kind = "unrecovered"
)

// turnDepth is how far down a feed a follow or a block reaches on an open stream.
const turnDepth = 100

// Violation is a broken promise.
type Violation struct {
	Kind   Kind
	Detail string
}

func (v Violation) String() string { return string(v.Kind) + ": " + v.Detail }

type checker struct {
	*History
	facts assignments
	ids   map[int]string // Of the posts, as first met.
	found []Violation
}

// Check returns the violations in a history, in a fixed order.
func Check(h *History) []Violation {
	c := &checker{History: h, facts: assignmentsOf(h.Attempts), ids: map[int]string{}}
	c.writes()
	for _, r := range slices.Concat(h.Reads, h.Audit) {
		c.read(r)
	}
	for _, r := range h.Audit {
		c.whole(r)
	}
	c.aftermath()
	slices.SortFunc(c.found, func(a, b Violation) int { return strings.Compare(a.String(), b.String()) })
	return slices.Compact(c.found)
}

func (c *checker) report(kind Kind, format string, args ...any) {
	c.found = append(c.found, Violation{kind, fmt.Sprintf(format, args...)})
}

func (c *checker) during(start, end time.Duration) model {
	return model{c.History, c.facts, start - c.Grace, end}
}

func (r Read) String() string {
	return fmt.Sprintf("the %s of account %d (%.3f to %.3f s)", r.Surface, r.Viewer, r.Start.Seconds(), r.End.Seconds())
}

func (c *checker) writes() {
	last := map[int]Attempt{}
	for _, a := range c.Attempts {
		last[a.Step] = a
		if a.Outcome == Acknowledged && a.Verb == Publish {
			c.identify(Sighting{a.Answer, a.Target})
		}
		if a.Outcome == Refused && c.during(a.Start, a.End).allows(a.Write) == yes {
			c.report(Lost, "step %d, %v, was refused for no reason: %s", a.Step, a.Write, a.Answer)
		}
	}
	for _, a := range last {
		if a.Outcome == Invoked || a.Outcome == Unknown {
			c.report(Unrecovered, "step %d, %v, never got an answer: %s", a.Step, a.Write, a.Answer)
		}
	}
}

func (c *checker) identify(s Sighting) {
	if first, met := c.ids[s.Post]; !met {
		c.ids[s.Post] = s.ID
	} else if first != s.ID {
		c.report(Duplicated, "post %d is both %s and %s", s.Post, first, s.ID)
	}
}

// read checks what holds of any answer, at any time.
func (c *checker) read(r Read) {
	listed := map[int]bool{}
	for _, s := range r.Posts {
		c.identify(s)
		// A post can have several notifications.
		if listed[s.Post] && r.Surface != Inbox {
			c.report(Duplicated, "%v has post %d twice", r, s.Post)
		}
		listed[s.Post] = true
		// An event may wait for any time between its judging and its arrival, but is not older than its post.
		if made := c.facts[Fact{Published, s.Post, 0}]; r.Surface == Event && len(made) > 0 {
			r.Start = max(r.Start, made[0].start)
		}
		if r.Surface != Screen && c.during(r.Start, r.End).visible(r.Viewer, s.Post) == no {
			c.report(Exposed, "%v shows post %d", r, s.Post)
		}
	}
	m := c.during(r.Start, r.End)
	if r.Surface == OnePost && !r.Partial && !listed[r.Subject] && m.visible(r.Viewer, r.Subject) == yes {
		c.report(Lost, "%v lacks post %d", r, r.Subject)
	}
	for fact, value := range r.Values {
		if fact.Property == Earlier && m.visible(r.Viewer, fact.Of) != yes {
			continue // They are judged afresh, and so are none if the post has just been hidden.
		}
		if possible := c.facts.possible(fact, m.from, m.to); !slices.Contains(possible, value) {
			kind := Lost
			if r.Surface == Screen {
				kind = Incomplete
			} else if fact.Property == Earlier && value > slices.Max(possible) {
				kind = Duplicated
			}
			c.report(kind, "%v has %v as %d, and not one of %v", r, fact, value, possible)
		}
	}
	for counter, value := range r.Counts {
		if least, most := m.bounds(counter); value < least || value > most {
			c.report(Miscounted, "%v has %v as %d, and not from %d to %d", r, counter, value, least, most)
		}
	}
}

// whole checks that a list has all that it should, and nothing else.
func (c *checker) whole(r Read) {
	m := c.during(r.Start, r.End)
	for _, post := range r.Unserved {
		c.report(Behind, "%v has post %d without its photo", r, post)
	}
	if r.Surface == Inbox {
		c.inbox(r, m.notices(r.Viewer))
	}
	kind, listsPosts := map[Surface]Kind{Profile: Lost, Home: Behind, Search: Behind, Screen: Incomplete}[r.Surface]
	if !listsPosts {
		return
	}
	// Whether a reply is in a feed depends on a third account, whose follows reach only the top of a screen.
	unjudged := r.Surface == Screen && c.entries() > turnDepth
	for post, draft := range c.Drafts {
		has := slices.ContainsFunc(r.Posts, func(s Sighting) bool { return s.Post == post })
		switch belongs := m.belongs(r, post); {
		case unjudged && draft.ReplyTo != 0:
		case belongs == yes && !has:
			c.report(kind, "%v lacks post %d", r, post)
		case belongs == no && has:
			c.report(kind, "%v still has post %d", r, post)
		}
	}
}

// entries returns the most that any feed can have.
func (c *checker) entries() int {
	steps := map[int]bool{}
	for _, a := range c.Attempts {
		if a.Verb == Publish || a.Verb == Repost {
			steps[a.Step] = true
		}
	}
	return len(steps)
}

func (c *checker) inbox(r Read, due map[Notice]truth) {
	has := map[Notice]bool{}
	for _, notice := range r.Notices {
		if has[notice] {
			c.report(Duplicated, "%v has %v twice", r, notice)
		}
		if has[notice] = true; due[notice] == no {
			c.report(Behind, "%v still has %v", r, notice)
		}
	}
	for notice, is := range due {
		if is == yes && !has[notice] {
			c.report(Behind, "%v lacks %v", r, notice)
		}
	}
}

func (c *checker) aftermath() {
	if a := c.Aftermath; a.Backlog > 0 || a.DeadLetters > 0 {
		c.report(Unrecovered, "%d events are waiting, and %d are dead letters", a.Backlog, a.DeadLetters)
	}
	for _, what := range c.Aftermath.Down {
		c.report(Unrecovered, "%s", what)
	}
}
