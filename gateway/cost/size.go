package cost

import (
	"strconv"

	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/internal/jsontree"
	"tidings/gateway/operation"
)

const (
	assumedList = 5  // items in a list that has no page size
	assumedPage = 20 // items in a page whose size is neither given nor has a default
)

// A size is the greatest of a field's page-size arguments that have a value.
type size struct {
	arguments []argument
	assumed   float64
}

// An argument is a variable's value if it is given, and otherwise a literal, which may be absent.
type argument struct{ variable, literal string }

// pageSize returns nil for a field that is not paged.
func pageSize(def *ast.FieldDefinition, f *operation.Field, variables ast.VariableDefinitionList) *size {
	var s *size
	for _, name := range []string{"first", "last", "limit"} {
		declared := def.Arguments.ForName(name)
		if declared == nil || declared.Type.Name() != "Int" {
			continue
		}
		if s == nil {
			s = &size{assumed: assumedPage}
		}
		if declared.DefaultValue != nil {
			s.assumed, _ = strconv.ParseFloat(declared.DefaultValue.Raw, 64)
		}
		if given := f.Arguments.ForName(name); given != nil {
			s.arguments = append(s.arguments, argumentOf(given.Value, variables))
		}
	}
	return s
}

func argumentOf(value *ast.Value, variables ast.VariableDefinitionList) argument {
	if value.Kind != ast.Variable {
		return argument{literal: value.Raw}
	}
	if byDefault := variables.ForName(value.Raw).DefaultValue; byDefault != nil {
		return argument{value.Raw, byDefault.Raw}
	}
	return argument{variable: value.Raw}
}

func (s size) of(variables *jsontree.Value) float64 {
	var greatest float64
	for _, a := range s.arguments {
		text := a.literal
		if given := variables.Get(a.variable); a.variable != "" && given != nil {
			text = given.Raw
		}
		if n, err := strconv.ParseFloat(text, 64); err == nil {
			greatest = max(greatest, n)
		}
	}
	if greatest == 0 { // Many servers take zero, or less, for their default.
		return max(s.assumed, 1)
	}
	return greatest
}
