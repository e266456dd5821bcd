// Package history owns what clients know of a fault run, and the checker that says whether a site kept its
// promises to them. It does no I/O and imports nothing of the product, so it shares no mistake with it.
//
// Accounts and posts are numbered from 1. Times count from the start of the run, on the clients' one clock.
package history

import "time"

// History is all that was asked of a site, and what it answered.
type History struct {
	Accounts int
	Drafts   map[int]Draft
	// Grace is how long after its acknowledgement a write may go unseen.
	Grace    time.Duration
	Attempts []Attempt
	Reads    []Read
	// Audit is reads of whole lists, made once the fault had ended and the site had no work left.
	Audit     []Read
	Aftermath Aftermath
}

// Draft is what a post was meant to be.
type Draft struct {
	Author        int
	FollowersOnly bool
	ReplyTo       int
	Photo         bool
}

// Verb is what a Write does.
type Verb string

// The target of these is a post.
const (
	Publish    Verb = "createPost"
	Edit       Verb = "editPost"
	Delete     Verb = "deletePost"
	Like       Verb = "like"
	Unlike     Verb = "unlike"
	Repost     Verb = "repost"
	UndoRepost Verb = "undoRepost"
)

// The target of these is an account.
const (
	Follow   Verb = "follow"
	Unfollow Verb = "unfollow"
	Block    Verb = "block"
	Unblock  Verb = "unblock"
	Describe Verb = "updateProfile"
)

// Write is a mutation. Version counts the edits of a post, or of a profile.
type Write struct {
	Verb                   Verb
	Actor, Target, Version int
}

// Outcome is what a client knows of an Attempt.
type Outcome string

// The outcomes.
const (
	Invoked      Outcome = "invoked" // There is no answer yet.
	Acknowledged Outcome = "acknowledged"
	Refused      Outcome = "refused" // It has changed nothing.
	Unknown      Outcome = "unknown" // It may have been applied, or may yet be.
)

// Attempt is one sending of a Write. A client sends it again for as long as the outcome is Unknown.
type Attempt struct {
	Write
	Step       int // The same for all attempts of one write.
	Start, End time.Duration
	Outcome    Outcome
	Answer     string // The id of a published post, or the error.
}

// Surface is where a Read looked.
type Surface string

// The surfaces.
const (
	OnePost Surface = "post" // The Subject, by its id.
	Account Surface = "account"
	Home    Surface = "home feed"
	Profile Surface = "profile feed" // The Subject's.
	Search  Surface = "search"
	Inbox   Surface = "notifications"
	Event   Surface = "stream event" // Its Start is when the stream was opened.
	Screen  Surface = "screen"       // A home feed as its stream has kept it.
)

// Read is one answer to a viewer.
type Read struct {
	Surface         Surface
	Viewer, Subject int
	Start, End      time.Duration
	// Partial is set if the answer had errors, so that it proves no absence.
	Partial bool
	Posts   []Sighting
	Values  map[Fact]int
	Counts  map[Counter]int
	Notices []Notice
	// Unserved are the posts whose photos could not be fetched.
	Unserved []int
}

// Sighting is a post that was shown. Its number is in its text.
type Sighting struct {
	ID   string
	Post int
}

// Notice is one actor's part in a notification. The kind is the API's, and a FOLLOW has no post.
type Notice struct {
	Kind        string
	Actor, Post int
}

// Aftermath is what an operator would have found.
type Aftermath struct {
	Backlog, DeadLetters int
	// Down says what still did not work, or had ended by itself.
	Down []string
}
