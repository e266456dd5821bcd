package jsontree

import (
	"fmt"
	"strings"
)

const (
	maxDepth = 512
	maxSlab  = 256
)

// Parse checks that data is JSON and returns its tree, which does not refer
// to data.
func Parse(data []byte) (*Value, error) {
	p := parser{text: string(data)}
	root := p.value(0)
	if p.skipSpace(); root == nil || p.at < len(p.text) {
		return nil, fmt.Errorf("invalid JSON at byte %d", p.at)
	}
	return root, nil
}

type parser struct {
	text string
	at   int
	slab []Value
}

// node hands out values from slabs, sized by a guess at how many remain.
func (p *parser) node(kind Kind, raw string) *Value {
	if len(p.slab) == 0 {
		p.slab = make([]Value, min(maxSlab, 2+(len(p.text)-p.at)/16))
	}
	v := &p.slab[0]
	p.slab = p.slab[1:]
	v.Kind, v.Raw = kind, raw
	return v
}

// value returns nil on a syntax error.
func (p *parser) value(depth int) *Value {
	p.skipSpace()
	start := p.at
	var kind Kind
	var ok bool
	switch p.peek() {
	case '{':
		return p.container(Object, '}', depth)
	case '[':
		return p.container(Array, ']', depth)
	case '"':
		kind, ok = String, p.quoted()
	case 't', 'f':
		kind, ok = Bool, p.word("true") || p.word("false")
	case 'n':
		kind, ok = Null, p.word("null")
	default:
		kind, ok = Number, p.number()
	}
	if !ok {
		return nil
	}
	return p.node(kind, p.text[start:p.at])
}

func (p *parser) container(kind Kind, closer byte, depth int) *Value {
	if depth == maxDepth {
		return nil
	}
	p.at++
	v := p.node(kind, "")
	if p.token(closer) {
		return v
	}
	for tail := &v.First; ; tail = &(*tail).Next {
		key, ok := "", true
		if kind == Object {
			key, ok = p.key()
		}
		if !ok {
			return nil
		}
		if *tail = p.value(depth + 1); *tail == nil {
			return nil
		}
		(*tail).Key = key
		if p.token(closer) {
			return v
		}
		if !p.token(',') {
			return nil
		}
	}
}

func (p *parser) key() (string, bool) {
	p.skipSpace()
	start := p.at
	if !p.quoted() {
		return "", false
	}
	key := unquote(p.text[start:p.at])
	return key, p.token(':')
}

func (p *parser) quoted() bool {
	if !p.oneOf(`"`) {
		return false
	}
	for p.at < len(p.text) {
		c := p.text[p.at]
		p.at++
		switch {
		case c == '"':
			return true
		case c < ' ', c == '\\' && !p.escape():
			return false
		}
	}
	return false
}

func (p *parser) escape() bool {
	if !p.oneOf("u") {
		return p.oneOf(`"\/bfnrt`)
	}
	for range 4 {
		if !p.oneOf("0123456789abcdefABCDEF") {
			return false
		}
	}
	return true
}

func (p *parser) number() bool {
	p.oneOf("-")
	if !p.oneOf("0") && !p.digits() {
		return false
	}
	if p.oneOf(".") && !p.digits() {
		return false
	}
	if p.oneOf("eE") {
		p.oneOf("+-")
		return p.digits()
	}
	return true
}

func (p *parser) digits() bool {
	start := p.at
	for c := p.peek(); '0' <= c && c <= '9'; c = p.peek() {
		p.at++
	}
	return p.at > start
}

func (p *parser) word(word string) bool {
	if !strings.HasPrefix(p.text[p.at:], word) {
		return false
	}
	p.at += len(word)
	return true
}

func (p *parser) oneOf(set string) bool {
	if strings.IndexByte(set, p.peek()) < 0 {
		return false
	}
	p.at++
	return true
}

func (p *parser) token(c byte) bool {
	if p.skipSpace(); p.peek() != c {
		return false
	}
	p.at++
	return true
}

func (p *parser) skipSpace() {
	for c := p.peek(); c == ' ' || c == '\n' || c == '\t' || c == '\r'; c = p.peek() {
		p.at++
	}
}

func (p *parser) peek() byte {
	if p.at == len(p.text) {
		return 0
	}
	return p.text[p.at]
}
