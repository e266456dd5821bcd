package ready

import (
	"bytes"
	"context"
	"errors"
	"sync"
)

// maxBytes is the most that is written this way at once. More is left to gqlgen, under a subgraph's own limits.
const maxBytes = 1 << 20

var errTooLarge = errors.New("too large to write from fragments")

// A shape writes one object, or null, for a selection.
type shape[T any] func(*writer, *T)

// A writer holds a response with holes in it, for what is fetched in batches.
type writer struct {
	out   bytes.Buffer
	holes []hole
}

type hole struct {
	at     int
	part   int
	object any
}

// A part makes the bytes of its holes, in order.
type part func(context.Context, []hole) ([][]byte, error)

// later returns the shape that leaves a hole for fill.
func later[T any](c *compiler, fill func(context.Context, []*T) ([][]byte, error)) shape[T] {
	index := len(c.parts)
	c.parts = append(c.parts, func(ctx context.Context, holes []hole) ([][]byte, error) {
		objects := make([]*T, 0, len(holes))
		for _, h := range holes {
			if h.part == index {
				objects = append(objects, h.object.(*T))
			}
		}
		if len(objects) == 0 {
			return nil, nil
		}
		return fill(ctx, objects)
	})
	return func(w *writer, object *T) { w.holes = append(w.holes, hole{w.out.Len(), index, object}) }
}

func list[T any](w *writer, write shape[T], objects []*T) {
	w.out.WriteByte('[')
	for i, object := range objects {
		if i > 0 {
			w.out.WriteByte(',')
		}
		write(w, object)
	}
	w.out.WriteByte(']')
}

// writers is a pool of them.
type writers struct{ pool sync.Pool }

// render returns what write writes, with its holes filled.
func (ws *writers) render(ctx context.Context, parts []part, write func(*writer) error) ([]byte, error) {
	w, _ := ws.pool.Get().(*writer)
	if w == nil {
		w = new(writer)
	}
	defer func() {
		w.out.Reset()
		clear(w.holes)
		w.holes = w.holes[:0]
		ws.pool.Put(w)
	}()
	if err := write(w); err != nil {
		return nil, err
	}
	size, fillings := w.out.Len(), make([][][]byte, len(parts))
	for i, fill := range parts {
		var err error
		if fillings[i], err = fill(ctx, w.holes); err != nil {
			return nil, err
		}
		for _, filling := range fillings[i] {
			size += len(filling)
		}
		if size > maxBytes {
			return nil, errTooLarge
		}
	}
	whole, from := make([]byte, 0, size), 0
	for _, h := range w.holes {
		whole = append(append(whole, w.out.Bytes()[from:h.at]...), fillings[h.part][0]...)
		fillings[h.part], from = fillings[h.part][1:], h.at
	}
	return append(whole, w.out.Bytes()[from:]...), nil
}
