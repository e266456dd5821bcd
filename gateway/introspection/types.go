package introspection

import (
	"strconv"

	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/internal/jsontree"
	"tidings/gateway/operation"
)

func (w *writer) schemaObject(f *operation.Field) {
	roots := map[string]*ast.Definition{
		"queryType": w.schema.Query, "mutationType": w.schema.Mutation, "subscriptionType": w.schema.Subscription,
	}
	w.object(f, func(f *operation.Field) {
		switch f.Name {
		case "description":
			w.text(w.schema.Description)
		case "types":
			list(w, w.types, func(name string) { w.namedType(f, name) })
		case "directives":
			list(w, w.directives, func(name string) { w.directive(f, w.schema.Directives[name]) })
		default:
			if root := roots[f.Name]; root != nil {
				w.namedType(f, root.Name)
			}
		}
	})
}

func (w *writer) typeOf(f *operation.Field, t *ast.Type) {
	kind, inner := "LIST", t.Elem
	if t.NonNull {
		kind, inner = "NON_NULL", &ast.Type{NamedType: t.NamedType, Elem: t.Elem}
	} else if inner == nil {
		w.namedType(f, t.NamedType)
		return
	}
	w.object(f, func(f *operation.Field) {
		switch f.Name {
		case "kind":
			w.text(kind)
		case "ofType":
			w.typeOf(f, inner)
		}
	})
}

func (w *writer) namedType(f *operation.Field, name string) {
	def := w.schema.Types[name]
	if def == nil {
		return
	}
	hasFields := def.Kind == ast.Object || def.Kind == ast.Interface
	w.object(f, func(f *operation.Field) {
		switch {
		case f.Name == "kind":
			w.text(string(def.Kind))
		case f.Name == "specifiedByURL":
			if by := def.Directives.ForName("specifiedBy"); by != nil {
				w.text(by.Arguments.ForName("url").Value.Raw)
			}
		case f.Name == "fields" && hasFields:
			list(w, def.Fields, func(field *ast.FieldDefinition) { w.field(f, field) })
		case f.Name == "interfaces" && hasFields:
			list(w, def.Interfaces, func(name string) { w.namedType(f, name) })
		case f.Name == "possibleTypes" && def.IsAbstractType():
			list(w, w.schema.GetPossibleTypes(def), func(member *ast.Definition) {
				if member.Kind == ast.Object {
					w.namedType(f, member.Name)
				}
			})
		case f.Name == "enumValues" && def.Kind == ast.Enum:
			list(w, def.EnumValues, func(value *ast.EnumValueDefinition) {
				w.element(f, value.Name, value.Description, value.Directives, func(*operation.Field) {})
			})
		case f.Name == "inputFields" && def.Kind == ast.InputObject:
			list(w, def.Fields, func(field *ast.FieldDefinition) {
				w.input(f, &ast.ArgumentDefinition{
					Name: field.Name, Description: field.Description, Type: field.Type,
					DefaultValue: field.DefaultValue, Directives: field.Directives,
				})
			})
		case f.Name == "isOneOf" && def.Kind == ast.InputObject:
			w.out = strconv.AppendBool(w.out, def.Directives.ForName("oneOf") != nil)
		case f.Name == "name":
			w.text(def.Name)
		case f.Name == "description":
			w.text(def.Description)
		}
	})
}

func (w *writer) field(f *operation.Field, field *ast.FieldDefinition) {
	if field.Name == "__schema" || field.Name == "__type" {
		return
	}
	w.element(f, field.Name, field.Description, field.Directives, func(f *operation.Field) {
		switch f.Name {
		case "args":
			list(w, field.Arguments, func(arg *ast.ArgumentDefinition) { w.input(f, arg) })
		case "type":
			w.typeOf(f, field.Type)
		}
	})
}

func (w *writer) input(f *operation.Field, arg *ast.ArgumentDefinition) {
	w.element(f, arg.Name, arg.Description, arg.Directives, func(f *operation.Field) {
		switch {
		case f.Name == "type":
			w.typeOf(f, arg.Type)
		case f.Name == "defaultValue" && arg.DefaultValue != nil:
			w.text(arg.DefaultValue.String())
		}
	})
}

func (w *writer) directive(f *operation.Field, directive *ast.DirectiveDefinition) {
	w.element(f, directive.Name, directive.Description, nil, func(f *operation.Field) {
		switch f.Name {
		case "isRepeatable":
			w.out = strconv.AppendBool(w.out, directive.IsRepeatable)
		case "locations":
			list(w, directive.Locations, func(location ast.DirectiveLocation) { w.text(string(location)) })
		case "args":
			list(w, directive.Arguments, func(arg *ast.ArgumentDefinition) { w.input(f, arg) })
		}
	})
}

// element writes something that has a name and can be deprecated, unless it is
// deprecated and f did not ask for those. Its other fields come from rest.
func (w *writer) element(f *operation.Field, name, description string, directives ast.DirectiveList, rest func(*operation.Field)) {
	deprecated := directives.ForName("deprecated")
	if deprecated != nil && w.argument(f, "includeDeprecated") != "true" {
		return
	}
	w.object(f, func(f *operation.Field) {
		switch {
		case f.Name == "name":
			w.text(name)
		case f.Name == "description":
			w.text(description)
		case f.Name == "isDeprecated":
			w.out = strconv.AppendBool(w.out, deprecated != nil)
		case f.Name == "deprecationReason" && deprecated != nil:
			reason := "No longer supported"
			if given := deprecated.Arguments.ForName("reason"); given != nil && given.Value.Kind != ast.NullValue {
				reason = given.Value.Raw
			}
			w.out = jsontree.AppendString(w.out, reason)
		default:
			rest(f)
		}
	})
}
