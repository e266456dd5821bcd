package workload

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
)

// Mix is what a community asks of a site: mostly the home feed, as any of many viewers.
type Mix struct {
	Viewers []Viewer
	// Writes is the share of operations that write, from 0 to 1.
	Writes float64
	// Kinds are the writes, each as often as it is listed. By default, of 20 there are 9 likes, 4 posts,
	// 2 follows, and one each of reply, repost, unlike, undoRepost and unfollow.
	Kinds []Kind
	// Posts are public posts to like, repost and answer. Without any, those writes become posts.
	Posts []string
	// Texts are what is posted. Without any, a post has its arrival's number.
	Texts []string
	// Full says that every viewer has a whole page, so that a shorter one is wrong.
	Full bool
}

func usualWrites() []Kind {
	return slices.Concat(slices.Repeat([]Kind{Like}, 9), slices.Repeat([]Kind{Post}, 4),
		[]Kind{Follow, Follow, Reply, Repost, Unlike, UndoRepost, Unfollow})
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

// Pick returns an arrival's operation.
func (m Mix) Pick(a Arrival) Operation {
	op := Operation{Kind: Read, Viewer: pick(a.Random, m.Viewers)}
	if a.Random.Float64() >= m.Writes {
		return op
	}
	kinds := m.Kinds
	if len(kinds) == 0 {
		kinds = usualWrites()
	}
	switch op.Kind = pick(a.Random, kinds); {
	case op.Kind == Follow || op.Kind == Unfollow:
		op.Target = pick(a.Random, m.Viewers).ID
	case op.Kind != Post && len(m.Posts) > 0:
		op.Target = pick(a.Random, m.Posts)
	}
	if op.Target == "" || op.Target == op.Viewer.ID {
		op.Kind, op.Target = Post, ""
	}
	if op.Kind == Post || op.Kind == Reply {
		op.Text, op.Key = fmt.Sprint("Post number ", a.N), fmt.Sprintf("%016x", a.Random.Uint64())
		if len(m.Texts) > 0 {
			op.Text = pick(a.Random, m.Texts)
		}
	}
	return op
}

// On returns the Action that sends each arrival's operation to one of the clients, and checks its answer.
func (m Mix) On(clients ...*Client) Action {
	return func(ctx context.Context, a Arrival) error {
		op := m.Pick(a)
		answer, err := clients[a.N%len(clients)].Do(ctx, op)
		if err == nil && m.Full && op.Kind == Read && answer.Get("edges.#").Int() != PageSize {
			return fmt.Errorf("the feed of %s has %d items", op.Viewer.ID, answer.Get("edges.#").Int())
		}
		return err
	}
}
