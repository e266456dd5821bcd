package recommend

import (
	"context"
	"slices"

	"tidings/internal/id"
)

// These bound one read of the Source.
const (
	listBatch  = 200
	countBatch = 2000
)

// ref is a node's place in the graph.
type ref int32

// node is an account or a topic.
type node struct {
	id               id.ID
	list             []ref // An account's latest followees, or a topic's participants.
	followers        int
	private          bool
	measured, opened bool // Whether followers has been read, and whether the rest has.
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

func opened(n *node) *bool   { return &n.opened }
func measured(n *node) *bool { return &n.measured }

// open reads the lists of accounts and topics.
func (g *graph) open(ctx context.Context, refs []ref) error {
	var accounts, topics []id.ID
	for _, of := range g.claim(refs, opened) {
		if of.Kind() == id.User {
			accounts = append(accounts, of)
		} else {
			topics = append(topics, of)
		}
	}
	if err := g.readLists(ctx, accounts, g.followees); err != nil {
		return err
	}
	return g.readLists(ctx, topics, g.source.Participants)
}

func (g *graph) readLists(ctx context.Context, owners []id.ID, read func(context.Context, []id.ID) (map[id.ID][]id.ID, error)) error {
	for batch := range slices.Chunk(owners, listBatch) {
		lists, err := read(ctx, batch)
		if err != nil {
			return err
		}
		for owner, members := range lists {
			list := g.refsOf(members)
			g.nodes[g.refs[owner]].list = list
			g.edges += len(list)
		}
	}
	return nil
}

// followees notes which of the accounts are private, and leaves out those that are absent.
func (g *graph) followees(ctx context.Context, accounts []id.ID) (map[id.ID][]id.ID, error) {
	profiles, err := g.source.Profiles(ctx, accounts)
	if err != nil {
		return nil, err
	}
	for _, account := range accounts {
		g.nodes[g.refs[account]].private = profiles[account].Private
	}
	return g.source.Followees(ctx, slices.DeleteFunc(accounts, func(account id.ID) bool { return profiles[account].Absent }), listLength)
}

// measure reads how many followers the accounts have.
func (g *graph) measure(ctx context.Context, accounts []ref) error {
	for batch := range slices.Chunk(g.claim(accounts, measured), countBatch) {
		counts, err := g.source.FollowerCounts(ctx, batch)
		if err != nil {
			return err
		}
		for _, account := range batch {
			g.nodes[g.refs[account]].followers = counts[account]
		}
	}
	return nil
}
