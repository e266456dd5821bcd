package operation

import "tidings/gateway/internal/jsontree"

// Variant is the state of each variable that @skip, @include and @defer read.
// Every variant gets a plan of its own, so execution never weighs a condition,
// and a skipped field costs no fetch.
type Variant string

// A state is the first letter of the value, in JSON and GraphQL alike.
const (
	isTrue  = 't'
	isFalse = 'f'
	unknown = '?' // neither skips nor excludes, and defers
)

// Variant returns the variant that the variables choose.
func (op *Operation) Variant(variables *jsontree.Value) Variant {
	states := make([]byte, len(op.conditions))
	for i, name := range op.conditions {
		def, given := op.VariableDefinitions.ForName(name), variables.Get(name)
		switch {
		case def == nil: // It belongs to another operation of the document.
			states[i] = unknown
		case given.Is(jsontree.Bool):
			states[i] = given.Raw[0]
		case given != nil:
			states[i] = isFalse
		case def.DefaultValue != nil:
			states[i] = def.DefaultValue.Raw[0]
		default:
			states[i] = unknown
		}
	}
	return Variant(states)
}
