package supergraph

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
)

// join is one use of a @join__… directive.
type join struct{ *ast.Directive }

func (j join) text(argument string) string {
	if arg := j.Arguments.ForName(argument); arg != nil && arg.Value.Kind != ast.NullValue {
		return arg.Value.Raw
	}
	return ""
}

func (j join) flag(argument string) bool { return j.text(argument) == "true" }

// joins returns the uses of a directive that speak of one join__Graph value.
func joins(directives ast.DirectiveList, name, graph string) []join {
	var found []join
	for _, directive := range directives.ForNames(name) {
		if j := (join{directive}); j.text("graph") == graph {
			found = append(found, j)
		}
	}
	return found
}

func (g *Graph) index() error {
	var standIns []*Node
	for _, graph := range g.Full.Types["join__Graph"].EnumValues {
		directive := graph.Directives.ForName("join__graph")
		if directive == nil {
			return fmt.Errorf("join__Graph.%s has no @join__graph", graph.Name)
		}
		subgraph := join{directive}.text("name")
		g.URLs[subgraph] = join{directive}.text("url")

		for _, name := range slices.Sorted(maps.Keys(g.Full.Types)) {
			def := g.Full.Types[name]
			if !def.IsCompositeType() || len(joins(def.Directives, "join__type", graph.Name)) == 0 {
				continue
			}
			node, err := g.newNode(def, graph.Name, subgraph)
			if err != nil {
				return fmt.Errorf("%s in subgraph %s: %w", name, subgraph, err)
			}
			g.nodes[name] = append(g.nodes[name], node)
			if node.InterfaceObject {
				standIns = append(standIns, node)
			}
		}
	}
	for _, node := range standIns {
		for _, member := range node.Members {
			g.nodes[member] = append(g.nodes[member], node)
		}
	}
	return nil
}

func (g *Graph) newNode(def *ast.Definition, graph, subgraph string) (*Node, error) {
	node := &Node{Subgraph: subgraph, Type: def.Name, Fields: map[string]Edge{}}
	var keys []ast.SelectionSet
	extension := false
	for _, j := range joins(def.Directives, "join__type", graph) {
		node.InterfaceObject = node.InterfaceObject || j.flag("isInterfaceObject")
		key, err := ParseFieldSet(j.text("key"))
		if err != nil {
			return nil, err
		}
		if key == nil {
			continue
		}
		keys, extension = append(keys, key), extension || j.flag("extension")
		if j.text("resolvable") != "false" {
			node.Keys = append(node.Keys, j.text("key"))
		}
	}
	for _, field := range def.Fields {
		inKey := slices.ContainsFunc(keys, func(key ast.SelectionSet) bool { return slices.Contains(fieldNames(key), field.Name) })
		if err := node.addField(field, graph, inKey, extension); err != nil {
			return nil, fmt.Errorf("field %s: %w", field.Name, err)
		}
	}
	if !node.InterfaceObject {
		node.Fields["__typename"] = Edge{Type: ast.NonNullNamedType("String", nil)}
	}
	node.Stranded = keys != nil && !slices.ContainsFunc(keys, node.resolvesAll)
	for _, member := range g.Full.GetPossibleTypes(def) {
		if member.Kind == ast.Object && (node.InterfaceObject || isMember(def, member, graph)) {
			node.Members = append(node.Members, member.Name)
		}
	}
	return node, nil
}

func (n *Node) resolvesAll(set ast.SelectionSet) bool {
	return !slices.ContainsFunc(fieldNames(set), func(name string) bool { return n.Fields[name].Type == nil })
}

// addField adds the field's edge if the subgraph resolves it. A subgraph knows
// its own keys even when they are overridden, or are marked external by the
// custom of a type extension.
func (n *Node) addField(field *ast.FieldDefinition, graph string, inKey, extension bool) error {
	edge := Edge{Type: field.Type}
	found := joins(field.Directives, "join__field", graph)
	if len(found) == 0 {
		if inKey || field.Directives.ForName("join__field") == nil {
			n.Fields[field.Name] = edge
		}
		return nil
	}
	j := found[0]
	// A progressive override is taken as not yet begun.
	pending := j.text("override") != "" && j.text("overrideLabel") != ""
	if j.flag("external") && (!inKey || !extension) || !inKey && (j.flag("usedOverridden") || pending) {
		return nil
	}
	var err error
	edge.Requires = j.text("requires")
	if _, err = ParseFieldSet(edge.Requires); err != nil {
		return err
	}
	if edge.Provides, err = ParseFieldSet(j.text("provides")); err != nil {
		return err
	}
	if text := j.text("type"); text != "" {
		edge.Type = parseType(text)
	}
	n.Fields[field.Name] = edge
	return nil
}

func isMember(def, member *ast.Definition, graph string) bool {
	if def.Kind == ast.Interface {
		return slices.ContainsFunc(joins(member.Directives, "join__implements", graph),
			func(j join) bool { return j.text("interface") == def.Name })
	}
	if def.Directives.ForName("join__unionMember") != nil {
		return slices.ContainsFunc(joins(def.Directives, "join__unionMember", graph),
			func(j join) bool { return j.text("member") == member.Name })
	}
	return len(joins(member.Directives, "join__type", graph)) > 0
}

// ParseFieldSet parses the argument of @key, @requires or @provides.
func ParseFieldSet(fields string) (ast.SelectionSet, error) {
	if fields == "" {
		return nil, nil
	}
	doc, err := parser.ParseQuery(&ast.Source{Input: "{" + fields + "\n}"})
	if err != nil {
		return nil, fmt.Errorf("field set %q: %w", fields, err)
	}
	return doc.Operations[0].SelectionSet, nil
}

func fieldNames(set ast.SelectionSet) []string {
	var names []string
	for _, selection := range set {
		if field, ok := selection.(*ast.Field); ok {
			names = append(names, field.Name)
		}
	}
	return names
}

func parseType(text string) *ast.Type {
	text, nonNull := strings.CutSuffix(text, "!")
	if inner, isList := strings.CutPrefix(text, "["); isList {
		return &ast.Type{Elem: parseType(strings.TrimSuffix(inner, "]")), NonNull: nonNull}
	}
	return &ast.Type{NamedType: text, NonNull: nonNull}
}
