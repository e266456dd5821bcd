// Package audience owns the words in which the feed subgraph tells others who may see a post.
package audience

// Exposure is how a post stands to one viewer and to the public.
type Exposure int

// The exposures.
const (
	Hidden     Exposure = iota + 1 // The viewer may not see the post.
	Deleted                        // The post was deleted.
	Restricted                     // The viewer may see the post, and the public may not.
	Public
	TakenDown // A moderator has hidden the post from everyone, and may restore it.
)
