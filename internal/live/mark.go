package live

import (
	"errors"
	"strconv"
	"strings"

	"tidings/internal/fault"
	"tidings/internal/page"
)

// ErrTrimmed says that some of the changes asked for are no longer in a log.
var ErrTrimmed = errors.New("the log has been trimmed past that point")

// Mark is a point in a log whose sequence numbers rise in commit order.
type Mark struct {
	Epoch    string // Random letters and digits, fixed when the log is made, so that no other log's marks pass for its own.
	Sequence int64
}

// Cursor returns the opaque form of the mark, for one kind of stream.
func (m Mark) Cursor(kind page.List) string {
	return kind.Cursor(m.Epoch + "/" + strconv.FormatInt(m.Sequence, 10))
}

// Reaches reports whether head is the mark itself, or later in the same log.
func (m Mark) Reaches(head Mark) bool { return m.Epoch == head.Epoch && m.Sequence <= head.Sequence }

// ParseMark reads a subscription's after argument. It returns the zero Mark if there is no cursor.
func ParseMark(kind page.List, cursor *string) (Mark, error) {
	position, err := kind.Position("after", cursor)
	if err == nil && position == "" {
		return Mark{}, nil
	}
	epoch, digits, _ := strings.Cut(position, "/")
	sequence, err := strconv.ParseUint(digits, 10, 63)
	if err != nil {
		return Mark{}, fault.Invalid("after", "after must be a liveCursor or an event's cursor, of this kind of stream")
	}
	return Mark{Epoch: epoch, Sequence: int64(sequence)}, nil
}
