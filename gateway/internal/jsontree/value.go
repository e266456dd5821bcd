// Package jsontree owns the form in which JSON crosses the gateway: a tree
// whose leaves are slices of the original text. Nothing is decoded on the way,
// so a number of any size leaves as it came.
package jsontree

import (
	"encoding/json"
	"strings"
)

// Kind is the JSON type of a Value.
type Kind uint8

// The JSON types.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// Value is a node of the tree. Children are linked rather than held in a
// slice, so that a pointer to a node stays good while members are merged in.
// A nil *Value is an absent one.
type Value struct {
	Kind  Kind
	Key   string // the member's name, when the parent is an object
	Raw   string // the JSON text of a leaf
	First *Value // the first member or element
	Next  *Value // the next sibling
}

// Is reports whether v is present and of the given kind.
func (v *Value) Is(kind Kind) bool { return v != nil && v.Kind == kind }

// IsNull reports whether v is null or absent.
func (v *Value) IsNull() bool { return v == nil || v.Kind == Null }

// Get returns an object's member, or nil.
func (v *Value) Get(key string) *Value {
	if !v.Is(Object) {
		return nil
	}
	for member := v.First; member != nil; member = member.Next {
		if member.Key == key {
			return member
		}
	}
	return nil
}

// GetAfter is Get for a member that is likely to follow another, which may be nil.
func (v *Value) GetAfter(previous *Value, key string) *Value {
	if previous != nil && previous.Next != nil && previous.Next.Key == key {
		return previous.Next
	}
	return v.Get(key)
}

// Len returns the length of an array, and 0 for any other value.
func (v *Value) Len() (n int) {
	if v.Is(Array) {
		for item := v.First; item != nil; item = item.Next {
			n++
		}
	}
	return n
}

// Text returns the content of a string, and "" for any other value.
func (v *Value) Text() string {
	if !v.Is(String) {
		return ""
	}
	return unquote(v.Raw)
}

// Merge moves into v what only src has, consuming src. Objects merge by key
// and arrays by position; where both have a leaf, v's stays.
func (v *Value) Merge(src *Value) {
	switch {
	case v.Is(Array) && src.Is(Array):
		for into, from := v.First, src.First; into != nil && from != nil; into, from = into.Next, from.Next {
			into.Merge(from)
		}
	case v.Is(Object) && src.Is(Object):
		for member := src.First; member != nil; {
			next, place := member.Next, &v.First
			for *place != nil && (*place).Key != member.Key {
				place = &(*place).Next
			}
			if *place != nil {
				(*place).Merge(member)
			} else {
				member.Next, *place = nil, member
			}
			member = next
		}
	}
}

// AppendTo appends v as JSON with no white space.
func (v *Value) AppendTo(dst []byte) []byte {
	if v.IsNull() {
		return append(dst, "null"...)
	}
	if v.Kind != Array && v.Kind != Object {
		return append(dst, v.Raw...)
	}
	brackets := "[]"
	if v.Kind == Object {
		brackets = "{}"
	}
	dst = append(dst, brackets[0])
	for child := v.First; child != nil; child = child.Next {
		if child != v.First {
			dst = append(dst, ',')
		}
		if v.Kind == Object {
			dst = append(AppendString(dst, child.Key), ':')
		}
		dst = child.AppendTo(dst)
	}
	return append(dst, brackets[1])
}

// AppendString appends s as a JSON string.
func AppendString(dst []byte, s string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	for {
		i := plainUntil(s, 0)
		if dst = append(dst, s[:i]...); i == len(s) {
			return append(dst, '"')
		}
		if c := s[i]; c < ' ' {
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&0xf])
		} else {
			dst = append(dst, '\\', c)
		}
		s = s[i+1:]
	}
}

// AppendKey begins a member of the object that is open at the end of dst. The
// name must need no escaping, which holds for every GraphQL name.
func AppendKey(dst []byte, name string) []byte {
	if dst[len(dst)-1] != '{' {
		dst = append(dst, ',')
	}
	return append(append(append(dst, '"'), name...), '"', ':')
}

// AppendComma begins an element of the array that is open at the end of dst.
func AppendComma(dst []byte) []byte {
	if dst[len(dst)-1] == '[' {
		return dst
	}
	return append(dst, ',')
}

func unquote(raw string) string {
	if !strings.Contains(raw, `\`) {
		return raw[1 : len(raw)-1]
	}
	var text string
	_ = json.Unmarshal([]byte(raw), &text) // The parser has checked every escape.
	return text
}
