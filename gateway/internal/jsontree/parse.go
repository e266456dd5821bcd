package jsontree

import (
	"fmt"
	"math/bits"
	"strings"
)

const maxDepth = 512

// Parse checks that data is JSON and returns its tree, which does not refer
// to data.
func Parse(data []byte) (*Value, error) { return new(Arena).Parse(data) }

// Parse is the function of that name, for a tree that lasts until Reset.
func (a *Arena) Parse(data []byte) (*Value, error) {
	text := a.String(data)
	root, at := a.parse(text, 0, 0)
	if at = skipSpace(text, at); root == nil || at < len(text) {
		return nil, fmt.Errorf("invalid JSON at byte %d", at)
	}
	return root, nil
}

// parse returns the value that starts at a place and where it ends, or nil and where the error is.
func (a *Arena) parse(s string, at, depth int) (*Value, int) {
	start := skipSpace(s, at)
	var kind Kind
	var ok bool
	switch peek(s, start) {
	case '{':
		return a.container(Object, '}', s, start, depth)
	case '[':
		return a.container(Array, ']', s, start, depth)
	case '"':
		kind = String
		at, ok, _ = quoted(s, start)
	case 't':
		kind, at, ok = Bool, start+len("true"), strings.HasPrefix(s[start:], "true")
	case 'f':
		kind, at, ok = Bool, start+len("false"), strings.HasPrefix(s[start:], "false")
	case 'n':
		kind, at, ok = Null, start+len("null"), strings.HasPrefix(s[start:], "null")
	default:
		kind = Number
		at, ok = number(s, start)
	}
	if !ok {
		return nil, start
	}
	v := a.value(kind)
	v.Raw = s[start:at]
	return v, at
}

func (a *Arena) container(kind Kind, closer byte, s string, at, depth int) (*Value, int) {
	if depth == maxDepth {
		return nil, at
	}
	v := a.value(kind)
	if at = skipSpace(s, at+1); peek(s, at) == closer {
		return v, at + 1
	}
	for tail := &v.First; ; {
		var key string
		if kind == Object {
			end, ok, escaped := quoted(s, at)
			if !ok {
				return nil, at
			}
			if key = s[at+1 : end-1]; escaped {
				key = unquote(s[at:end])
			}
			if at = skipSpace(s, end); peek(s, at) != ':' {
				return nil, at
			}
			at++
		}
		child, end := a.parse(s, at, depth+1)
		if child == nil {
			return nil, end
		}
		child.Key, *tail, tail = key, child, &child.Next
		switch at = skipSpace(s, end); peek(s, at) {
		case ',':
			at = skipSpace(s, at+1)
		case closer:
			return v, at + 1
		default:
			return nil, at
		}
	}
}

// quoted returns the end of the string that starts at a place.
func quoted(s string, at int) (end int, ok, escaped bool) {
	if peek(s, at) != '"' {
		return at, false, false
	}
	for at++; ; escaped = true {
		switch at = plainUntil(s, at); {
		case peek(s, at) == '"':
			return at + 1, true, escaped
		case peek(s, at) != '\\':
			return at, false, escaped
		case strings.IndexByte(`"\/bfnrt`, peek(s, at+1)) >= 0:
			at += len(`\n`)
		case peek(s, at+1) == 'u' && at+len(`\u0000`) <= len(s) && strings.Trim(s[at+2:at+6], "0123456789abcdefABCDEF") == "":
			at += len(`\u0000`)
		default:
			return at, false, escaped
		}
	}
}

// plainUntil returns the place of the next quote, backslash or control character, or else the end.
// It looks at eight bytes at once: a subtraction sets the top bit of the first one that is too small for it.
func plainUntil(s string, at int) int {
	const each = 0x0101010101010101
	for ; at+8 <= len(s); at += 8 {
		b := s[at : at+8]
		w := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 | uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		if found := (((w ^ each*'"') - each) | ((w ^ each*'\\') - each) | (w - each*' ')) &^ w & (each * 0x80); found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
	}
	for at < len(s) && s[at] != '"' && s[at] != '\\' && s[at] >= ' ' {
		at++
	}
	return at
}

func number(s string, at int) (end int, ok bool) {
	if peek(s, at) == '-' {
		at++
	}
	if peek(s, at) == '0' {
		at++
	} else if at, ok = digits(s, at); !ok {
		return at, false
	}
	if peek(s, at) == '.' {
		if at, ok = digits(s, at+1); !ok {
			return at, false
		}
	}
	if c := peek(s, at); c != 'e' && c != 'E' {
		return at, true
	}
	if c := peek(s, at+1); c == '+' || c == '-' {
		at++
	}
	return digits(s, at+1)
}

func digits(s string, start int) (end int, ok bool) {
	for end = start; peek(s, end)-'0' <= 9; {
		end++
	}
	return end, end > start
}

func skipSpace(s string, at int) int {
	for at < len(s) && s[at] <= ' ' && (s[at] == ' ' || s[at] == '\n' || s[at] == '\t' || s[at] == '\r') {
		at++
	}
	return at
}

func peek(s string, at int) byte {
	if at >= len(s) {
		return 0
	}
	return s[at]
}
