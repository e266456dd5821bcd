package operation

import (
	"strconv"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator"
	"github.com/vektah/gqlparser/v2/validator/core"
	"github.com/vektah/gqlparser/v2/validator/rules"
)

func validationRules() *rules.Rules {
	all := rules.NewDefaultRules()
	all.RemoveRule(rules.OverlappingFieldsCanBeMergedRule.Name) // checkOverlap does its work.
	all.AddRule("Literals", literals)
	all.AddRule("Labels", labels)
	return all
}

// literals refuses two kinds of value that gqlparser lets through: an Int of
// more than 32 bits, and an empty object where an enum or a built-in scalar
// belongs.
func literals(events *validator.Events, addError validator.AddErrFunc) {
	events.OnValue(func(_ *validator.Walker, value *ast.Value) {
		def := value.Definition
		switch {
		case def == nil:
		case value.Kind == ast.IntValue && def.Name == "Int" && isInt(value.Raw, 64) && !isInt(value.Raw, 32):
			addError(core.Message("Int cannot represent non 32-bit signed integer value: %s", value.Raw), core.At(value.Position))
		case value.Kind == ast.ObjectValue && len(value.Children) == 0 && (def.Kind == ast.Enum || def.BuiltIn):
			addError(core.Message("Expected value of type %q, found {}.", def.Name), core.At(value.Position))
		}
	})
}

func isInt(text string, bits int) bool {
	_, err := strconv.ParseInt(text, 10, bits)
	return err == nil
}
