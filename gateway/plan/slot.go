package plan

import (
	"strconv"

	"tidings/gateway/operation"
)

// A slot is one field of a site. The client's fields and those that keys and
// @requires need share a slot when they are the same.
type slot struct {
	site  *site
	field *operation.Field
	child *site  // nil for a leaf
	key   string // where the value is in the tree of data, once selected
	step  *step  // the first that selects it
}

func (at *site) slot(f *operation.Field) *slot {
	identity := f.Alias + ":" + call(f)
	if s := at.slots[identity]; s != nil {
		return s
	}
	s := &slot{site: at, field: f}
	if f.Cases != nil {
		s.child = &site{graph: at.graph, def: at.graph.Full.Types[f.Type.Name()], parent: s, keys: newKeys()}
	}
	if at.slots == nil {
		at.slots = map[string]*slot{}
	}
	at.slots[identity] = s
	return s
}

// selectIn adds the field to a visit, which then goes on to the child site.
func (s *slot) selectIn(v *visit) {
	edge, resolves := v.node.Fields[s.field.Name]
	if !resolves {
		edge.Type = s.field.Type
	}
	if s.step == nil {
		signature := ""
		if s.child == nil {
			signature = call(s.field) + edge.Type.String()
		}
		s.key, s.step = s.site.keys.claim(s.field.Alias, signature), v.step
	}
	below := v.selection.field(s.key, s.field)
	if s.child != nil {
		provided, _ := s.site.provided(v.provided, s.field.Name)
		node := s.site.graph.Node(edge.Type.Name(), v.node.Subgraph)
		s.child.visits = append(s.child.visits, &visit{door{node: node}, v.step, below, append(provided, edge.Provides...)})
	}
}

// keys hands out the keys of the objects at one place in the tree of data. Only
// leaves that agree in name, arguments and type share a key. So a subgraph
// never finds two fields in conflict, and a path of keys needs no types.
type keys map[string]string

func newKeys() keys { return keys{"__typename": "__typenameString!"} }

// claim returns wanted, or a name like it. An empty signature shares with none.
func (k keys) claim(wanted, signature string) string {
	key := wanted
	for n := 1; ; n++ {
		if holder, taken := k[key]; !taken || signature != "" && holder == signature {
			k[key] = signature
			return key
		}
		key = wanted + "_" + strconv.Itoa(n)
	}
}
