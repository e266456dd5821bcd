// Package page owns paging: cursors, page sizes, and refilling pages that visibility has thinned.
package page

import (
	"encoding/base64"
	"strings"

	"tidings/internal/fault"
)

// Page sizes.
const (
	DefaultSize = 20
	MaxSize     = 100
)

// cursorFormat opens every cursor, so that a later format can tell these apart.
const cursorFormat = "1"

// List names a kind of list. A cursor is good only for the kind that made it.
type List string

// Cursor returns the opaque form of a position in the list.
func (l List) Cursor(position string) string {
	return base64.RawURLEncoding.EncodeToString([]byte(l.prefix() + position))
}

// Position reads the cursor given in the named argument. No cursor is the empty position.
func (l List) Position(argument string, cursor *string) (string, error) {
	if cursor == nil || *cursor == "" {
		return "", nil
	}
	const longest = 4096
	plain, err := base64.RawURLEncoding.DecodeString((*cursor)[:min(len(*cursor), longest)])
	position, ours := strings.CutPrefix(string(plain), l.prefix())
	if err != nil || len(*cursor) > longest || !ours || position == "" || strings.ContainsFunc(position, unprintable) {
		return "", fault.Invalid(argument, "%s is not a cursor of this list", argument)
	}
	return position, nil
}

func (l List) prefix() string { return cursorFormat + ":" + string(l) + ":" }

func unprintable(r rune) bool { return r < ' ' || r > '~' }

// Request asks for one page of a list.
type Request struct {
	List  List
	Size  int
	After string // A position; empty for the start.
}

// Request checks a connection field's first and after arguments.
func (l List) Request(first *int, after *string) (Request, error) {
	return l.request("first", first, "after", after)
}

// Backward checks last and before, for a Source that reads the list in reverse.
func (l List) Backward(last *int, before *string) (Request, error) {
	return l.request("last", last, "before", before)
}

func (l List) request(sizeArgument string, requested *int, cursorArgument string, cursor *string) (Request, error) {
	size, err := Size(sizeArgument, requested)
	if err != nil {
		return Request{}, err
	}
	position, err := l.Position(cursorArgument, cursor)
	return Request{List: l, Size: size, After: position}, err
}

// Size checks the page size given in the named argument.
func Size(argument string, size *int) (int, error) {
	switch {
	case size == nil:
		return DefaultSize, nil
	case *size < 0:
		return 0, fault.Invalid(argument, "%s cannot be negative", argument)
	case *size > MaxSize:
		return 0, fault.In(argument, fault.LimitExceeded, "%s is %d, and a page holds at most %d", argument, *size, MaxSize)
	}
	return *size, nil
}
