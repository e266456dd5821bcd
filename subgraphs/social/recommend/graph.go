package recommend

import (
	"context"
	"slices"

	"tidings/internal/id"
)

// These bound one read of the Source.
const (
	listBatch = 200
	sizeBatch = 5000
)

// ref is a node's place in the graph.
type ref int32

// node is an account or a topic.
type node struct {
	id   id.ID
	size Size
	// list is an account's latest followees, or a topic's participants.
	list            []ref
	private, absent bool
	sized, opened   bool // Whether size has been read, and whether the rest has.
}

// graph is as much of the Source as has been read. Its nodes are numbered, so that a walk hashes nothing.
type graph struct {
	source Source
	refs   map[id.ID]ref
	nodes  []node
	edges  int
}

func newGraph(source Source) graph { return graph{source: source, refs: map[id.ID]ref{}} }

func (g *graph) ref(of id.ID) ref {
	r, known := g.refs[of]
	if !known {
		r = ref(len(g.nodes))
		g.refs[of], g.nodes = r, append(g.nodes, node{id: of})
	}
	return r
}

func (g *graph) refsOf(ids []id.ID) []ref {
	refs := make([]ref, len(ids))
	for i, of := range ids {
		refs[i] = g.ref(of)
	}
	return refs
}

// claim returns the IDs of the nodes whose flag is not set, once each, and sets it.
func (g *graph) claim(refs []ref, flag func(*node) *bool) (ids []id.ID) {
	for _, r := range refs {
		if set := flag(&g.nodes[r]); !*set {
			*set, ids = true, append(ids, g.nodes[r].id)
		}
	}
	return ids
}

func opened(n *node) *bool { return &n.opened }
func sized(n *node) *bool  { return &n.sized }

func (g *graph) setLists(lists map[id.ID][]id.ID) {
	for owner, members := range lists {
		list := g.refsOf(members)
		g.nodes[g.refs[owner]].list = list
		g.edges += len(list)
	}
}

// openAccounts reads the accounts' profiles and followees.
func (g *graph) openAccounts(ctx context.Context, accounts []ref) error {
	for batch := range slices.Chunk(g.claim(accounts, opened), listBatch) {
		profiles, err := g.source.Profiles(ctx, batch)
		if err != nil {
			return err
		}
		for _, account := range batch {
			n := &g.nodes[g.refs[account]]
			n.private, n.absent = profiles[account].Private, profiles[account].Absent
		}
		lists, err := g.source.Followees(ctx, slices.DeleteFunc(batch, func(account id.ID) bool { return profiles[account].Absent }), listLength)
		if err != nil {
			return err
		}
		g.setLists(lists)
	}
	return nil
}

// openTopics reads the topics' participants.
func (g *graph) openTopics(ctx context.Context, topics []ref) error {
	for batch := range slices.Chunk(g.claim(topics, opened), listBatch) {
		lists, err := g.source.Participants(ctx, batch)
		if err != nil {
			return err
		}
		g.setLists(lists)
	}
	return nil
}

// measure reads the sizes of the accounts, and of all those in their lists.
func (g *graph) measure(ctx context.Context, accounts []ref) error {
	wanted := g.claim(accounts, sized)
	for _, account := range accounts {
		wanted = append(wanted, g.claim(g.nodes[account].list, sized)...)
	}
	return g.readSizes(ctx, wanted)
}

func (g *graph) readSizes(ctx context.Context, accounts []id.ID) error {
	for batch := range slices.Chunk(accounts, sizeBatch) {
		sizes, err := g.source.Sizes(ctx, batch)
		if err != nil {
			return err
		}
		for _, account := range batch {
			g.nodes[g.refs[account]].size = sizes[account]
		}
	}
	return nil
}
