package operation

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/internal/jsontree"
	"tidings/gateway/internal/wire"
)

// Variables checks a request's variables and returns them unchanged: coercion
// and defaults are left to the subgraphs. gqlparser's own check is too lax for
// that, as it takes "1" for an Int, an Int of 64 bits, an enum value in any
// case, and any number of fields in a @oneOf.
func (op *Operation) Variables(raw json.RawMessage) (*jsontree.Value, error) {
	var variables *jsontree.Value
	if len(raw) > 0 {
		var err error
		if variables, err = jsontree.Parse(raw); err != nil {
			return nil, wire.Errorf(wire.BadUserInput, "The variables cannot be read: %v.", err)
		}
	}
	for _, def := range op.VariableDefinitions {
		if f := op.checkInput(def.Variable, variables.Get(def.Variable), def.Type, def.DefaultValue); f != nil {
			return nil, f.errors()
		}
	}
	return variables, nil
}

// fault is what is wrong with a value, and where.
type fault struct{ path, problem string }

func faultf(format string, args ...any) *fault { return &fault{problem: fmt.Sprintf(format, args...)} }

func (f *fault) under(name string) *fault {
	if f != nil {
		f.path = strings.TrimSuffix(name+"."+f.path, ".")
	}
	return f
}

func (f *fault) errors() wire.Errors {
	return wire.Errors{{
		Message:    fmt.Sprintf("Variable $%s %s.", f.path, f.problem),
		Extensions: fmt.Appendf(nil, `{"code":%q,"field":%s}`, wire.BadUserInput, jsontree.AppendString(nil, f.path)),
	}}
}

func (op *Operation) checkInput(name string, v *jsontree.Value, t *ast.Type, byDefault *ast.Value) *fault {
	if v != nil {
		return op.check(v, t).under(name)
	}
	if t.NonNull && byDefault == nil {
		return faultf("of type %s is required", t).under(name)
	}
	return nil
}

func (op *Operation) check(v *jsontree.Value, t *ast.Type) *fault {
	switch {
	case v.IsNull() && t.NonNull:
		return faultf("of type %s must not be null", t)
	case v.IsNull():
		return nil
	case t.Elem != nil && !v.Is(jsontree.Array):
		return op.check(v, t.Elem) // One value stands for a list of one.
	case t.Elem != nil:
		for i, item := 0, v.First; item != nil; i, item = i+1, item.Next {
			if f := op.check(item, t.Elem); f != nil {
				return f.under(strconv.Itoa(i))
			}
		}
		return nil
	}
	def := op.schema.Types[t.NamedType]
	switch {
	case def.Kind == ast.InputObject:
		return op.checkObject(v, def)
	case def.Kind == ast.Enum && def.EnumValues.ForName(v.Text()) == nil:
		return faultf("must be a value of the enum %s", def.Name)
	default:
		return checkScalar(v, def.Name)
	}
}

func (op *Operation) checkObject(v *jsontree.Value, def *ast.Definition) *fault {
	if !v.Is(jsontree.Object) {
		return faultf("must be an object of type %s", def.Name)
	}
	for member := v.First; member != nil; member = member.Next {
		if def.Fields.ForName(member.Key) == nil {
			return faultf("is not a field of %s", def.Name).under(member.Key)
		}
		if v.Get(member.Key) != member {
			return faultf("is given twice").under(member.Key)
		}
	}
	if def.Directives.ForName("oneOf") != nil && (v.First.IsNull() || v.First.Next != nil) {
		return faultf("must have exactly one field of %s, and not a null one", def.Name)
	}
	for _, field := range def.Fields {
		if f := op.checkInput(field.Name, v.Get(field.Name), field.Type, field.DefaultValue); f != nil {
			return f
		}
	}
	return nil
}

// checkScalar leaves custom scalars to the subgraph that defines them.
func checkScalar(v *jsontree.Value, name string) *fault {
	number := v.Is(jsontree.Number)
	switch {
	case name == "Int" && (!number || !isInt(v.Raw, 32)):
		return faultf("must be a 32-bit integer")
	case name == "Float" && (!number || !isFinite(v.Raw)):
		return faultf("must be a finite number")
	case name == "String" && !v.Is(jsontree.String):
		return faultf("must be a string")
	case name == "Boolean" && !v.Is(jsontree.Bool):
		return faultf("must be true or false")
	case name == "ID" && !v.Is(jsontree.String) && (!number || strings.ContainsAny(v.Raw, ".eE")):
		return faultf("must be a string or an integer")
	}
	return nil
}

func isFinite(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}
