// Package edgelist owns reading a graph from a list of edges, as data sets publish them and as
// spreadsheets save them. What it cannot read with certainty it refuses, naming the line.
package edgelist

import (
	"cmp"
	"io"
	"slices"

	"tidings/internal/fault"
)

// Edge leads from one node to another.
type Edge struct{ From, To uint64 }

// Graph is what an edge list describes.
type Graph struct {
	Nodes []uint64 // Ascending, with those that are only in self-loops.
	Edges []Edge   // Sorted and without repeats; in both directions if the list is undirected.
	// SelfLoops and Repeats count the lines that were skipped.
	SelfLoops, Repeats int
}

// Read reads an edge list, plain or gzipped. In an undirected one, "2 1" repeats "1 2". Its errors
// are BAD_USER_INPUT faults.
func Read(r io.Reader, undirected bool) (*Graph, error) {
	var graph Graph
	var rows table
	nodes := map[uint64]struct{}{}
	err := eachLine(r, func(l line) error {
		edge, found, err := rows.read(l)
		if !found {
			return err
		}
		nodes[edge.From], nodes[edge.To] = struct{}{}, struct{}{}
		switch {
		case edge.From == edge.To:
			graph.SelfLoops++
		case undirected && edge.From > edge.To:
			graph.Edges = append(graph.Edges, edge.reversed())
		default:
			graph.Edges = append(graph.Edges, edge)
		}
		return nil
	})
	switch {
	case err != nil:
		return nil, err
	case len(nodes) == 0:
		return nil, rows.preamble.noEdges()
	case len(graph.Edges) == 0:
		return nil, fault.New(fault.BadUserInput, "the file has no edges, only self-loops")
	}
	for node := range nodes {
		graph.Nodes = append(graph.Nodes, node)
	}
	slices.Sort(graph.Nodes)
	graph.settle(undirected)
	return &graph, nil
}

func (g *Graph) settle(undirected bool) {
	listed := len(g.Edges)
	slices.SortFunc(g.Edges, Edge.compare)
	g.Edges = slices.Compact(g.Edges)
	g.Repeats = listed - len(g.Edges)
	if undirected {
		for _, edge := range g.Edges {
			g.Edges = append(g.Edges, edge.reversed())
		}
		slices.SortFunc(g.Edges, Edge.compare)
	}
}

func (e Edge) reversed() Edge { return Edge{e.To, e.From} }

func (e Edge) compare(other Edge) int {
	return cmp.Or(cmp.Compare(e.From, other.From), cmp.Compare(e.To, other.To))
}
