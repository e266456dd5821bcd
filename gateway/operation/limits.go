package operation

import (
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/lexer"

	"tidings/gateway/internal/wire"
)

const (
	maxTokens     = 15_000
	maxNameBytes  = 256
	maxDepth      = 40
	maxWidth      = 1000    // fields of one object
	maxSelections = 100_000 // visited while expanding fragments, for every possible type
)

// checkTokens runs before the parser, and leaves syntax errors to it.
func checkTokens(source *ast.Source) error {
	tokens := lexer.New(source)
	for range maxTokens + 1 {
		token, _ := tokens.ReadToken()
		switch {
		case token.Kind == lexer.EOF || token.Kind == lexer.Invalid:
			return nil
		case token.Kind == lexer.Name && len(token.Value) > maxNameBytes:
			return wire.Errorf(wire.LimitExceeded, "The document has a name of more than %d characters.", maxNameBytes)
		}
	}
	return wire.Errorf(wire.LimitExceeded, "The document has more than %d tokens.", maxTokens)
}

func tooManySelections() error {
	return wire.Errorf(wire.LimitExceeded, "The operation's fragments expand to more than %d selections.", maxSelections)
}
