package jsontree

import "unsafe"

const (
	minSlab      = 8
	maxSlab      = 4096
	maxKeptBytes = 256 << 10
)

// An Arena is the memory of some trees. Once it has grown to fit its work, and is Reset after each
// piece of it, parsing allocates nothing. The zero Arena is ready for use, by one goroutine at a time.
type Arena struct {
	values []Value
	text   []byte
}

// Reset takes back every Value and every string that the arena has given, Key, Raw and Text
// included. None may be used afterwards.
func (a *Arena) Reset() {
	clear(a.values)
	if a.values, a.text = a.values[:0], a.text[:0]; cap(a.text) > maxKeptBytes {
		a.text = nil
	}
}

// String returns a copy of data that lasts until Reset.
func (a *Arena) String(data []byte) string {
	if len(data) > cap(a.text)-len(a.text) {
		a.text = make([]byte, 0, max(len(data), min(2*cap(a.text), maxKeptBytes)))
	}
	start := len(a.text)
	a.text = append(a.text, data...)
	return unsafe.String(unsafe.SliceData(a.text[start:]), len(data)) //nolint:gosec // The bytes do not change before Reset.
}

// Clone returns a deep copy of v that has no siblings, and the number of values in it.
func (a *Arena) Clone(v *Value) (clone *Value, size int) {
	clone, size = a.value(v.Kind), 1
	clone.Key, clone.Raw = v.Key, v.Raw
	for child, tail := v.First, &clone.First; child != nil; child, tail = child.Next, &(*tail).Next {
		var below int
		*tail, below = a.Clone(child)
		size += below
	}
	return clone, size
}

// value leaves a full slab to the trees that point into it.
func (a *Arena) value(kind Kind) *Value {
	n := len(a.values)
	if n == cap(a.values) {
		a.values, n = make([]Value, 0, min(2*n+minSlab, maxSlab)), 0
	}
	a.values = a.values[:n+1]
	v := &a.values[n]
	v.Kind = kind
	return v
}
