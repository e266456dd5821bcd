package supergraph

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"
)

// deferSDL replaces the definition in gqlparser's prelude, whose "if" may be null.
const deferSDL = `
"Sends the fragment after the rest of the response, to a client that takes a response in parts."
directive @defer(
  "Whether to defer the fragment."
  if: Boolean! = true
  "Names the fragment's payloads. It must be a literal, and unique in the document."
  label: String
) on FRAGMENT_SPREAD | INLINE_FRAGMENT`

// publicSchema returns the supergraph without the machinery of its linked
// specifications and without what is @inaccessible.
func publicSchema(source *ast.Source) (*ast.Schema, error) {
	doc, err := parser.ParseSchemas(validator.Prelude, source, &ast.Source{Name: "defer", Input: deferSDL, BuiltIn: true})
	if err != nil {
		return nil, err
	}
	f := filter{inaccessible: "inaccessible", hiddenTypes: map[string]bool{}, directives: map[string]bool{}}
	for _, schema := range slices.Concat(doc.Schema, doc.SchemaExtension) {
		if err := f.readLinks(schema.Directives); err != nil {
			return nil, err
		}
		schema.Directives = nil
	}
	doc.Directives = slices.DeleteFunc(doc.Directives, func(d *ast.DirectiveDefinition) bool { return !isPublic(d) })
	for _, directive := range doc.Directives {
		f.directives[directive.Name] = true
	}
	for _, def := range doc.Definitions {
		spec, _, prefixed := strings.Cut(def.Name, "__")
		f.hiddenTypes[def.Name] = f.hiddenTypes[def.Name] || f.hides(def.Directives) || prefixed && slices.Contains(f.specs, spec)
	}
	doc.Definitions, doc.Extensions = f.definitions(doc.Definitions), f.definitions(doc.Extensions)
	for _, directive := range doc.Directives {
		directive.Arguments = f.arguments(directive.Arguments)
	}
	for _, schema := range doc.Schema {
		schema.OperationTypes = slices.DeleteFunc(schema.OperationTypes,
			func(root *ast.OperationTypeDefinition) bool { return f.hiddenTypes[root.Type] })
	}
	return validator.ValidateSchemaDocument(doc)
}

// isPublic keeps the directives that GraphQL specifies and those that a client
// can write.
func isPublic(directive *ast.DirectiveDefinition) bool {
	switch directive.Name {
	case "deprecated", "specifiedBy", "oneOf":
		return true
	}
	return slices.ContainsFunc(directive.Locations, func(location ast.DirectiveLocation) bool {
		return slices.Contains([]ast.DirectiveLocation{
			ast.LocationQuery, ast.LocationMutation, ast.LocationSubscription, ast.LocationField,
			ast.LocationFragmentDefinition, ast.LocationFragmentSpread, ast.LocationInlineFragment,
			ast.LocationVariableDefinition,
		}, location)
	})
}

type filter struct {
	specs        []string // the local names of the linked specifications
	inaccessible string   // the local name of @inaccessible
	hiddenTypes  map[string]bool
	directives   map[string]bool // those that stay
}

// readLinks refuses a specification that security or execution depends on and
// that the gateway does not implement: to ignore @authenticated, say, would
// serve what it guards.
func (f *filter) readLinks(directives ast.DirectiveList) error {
	for _, directive := range directives.ForNames("link") {
		link := join{directive}
		spec := path.Base(path.Dir(link.text("url")))
		local := spec
		if as := link.text("as"); as != "" {
			local = as
		}
		f.specs = append(f.specs, local)
		if imports := directive.Arguments.ForName("import"); imports != nil {
			for _, imported := range imports.Value.Children {
				f.hiddenTypes[imported.Value.Raw] = true // It is a type's name, unless it starts with @.
			}
		}
		switch {
		case spec == "inaccessible":
			f.inaccessible = local
		case spec != "join" && link.text("for") != "":
			return fmt.Errorf("%s is needed for %s, and is not supported", link.text("url"), link.text("for"))
		}
	}
	return nil
}

func (f *filter) hides(directives ast.DirectiveList) bool {
	return directives.ForName(f.inaccessible) != nil
}

// drops strips the directives that do not stay, and reports whether the
// element that carries them is inaccessible.
func (f *filter) drops(directives *ast.DirectiveList) bool {
	hidden := f.hides(*directives)
	*directives = slices.DeleteFunc(*directives, func(d *ast.Directive) bool { return !f.directives[d.Name] })
	return hidden
}

func (f *filter) definitions(defs ast.DefinitionList) ast.DefinitionList {
	hidden := func(name string) bool { return f.hiddenTypes[name] }
	defs = slices.DeleteFunc(defs, func(def *ast.Definition) bool { return f.drops(&def.Directives) || hidden(def.Name) })
	for _, def := range defs {
		def.Interfaces = slices.DeleteFunc(def.Interfaces, hidden)
		def.Types, def.TypePositions = slices.DeleteFunc(def.Types, hidden), nil
		def.EnumValues = slices.DeleteFunc(def.EnumValues, func(v *ast.EnumValueDefinition) bool { return f.drops(&v.Directives) })
		def.Fields = slices.DeleteFunc(def.Fields, func(field *ast.FieldDefinition) bool { return f.drops(&field.Directives) })
		for _, field := range def.Fields {
			field.Arguments = f.arguments(field.Arguments)
		}
	}
	return defs
}

func (f *filter) arguments(args ast.ArgumentDefinitionList) ast.ArgumentDefinitionList {
	return slices.DeleteFunc(args, func(arg *ast.ArgumentDefinition) bool { return f.drops(&arg.Directives) })
}
