package backup

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"time"
)

// End is when something lapses, in milliseconds since the Unix epoch. It is written as a time, or as
// null for the largest, which is never.
type End int64

// MarshalJSON implements json.Marshaler.
func (e End) MarshalJSON() ([]byte, error) {
	if int64(e) >= time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC).UnixMilli() { // RFC 3339 goes no further.
		return []byte("null"), nil
	}
	return time.UnixMilli(int64(e)).UTC().MarshalJSON()
}

// UnmarshalJSON implements json.Unmarshaler.
func (e *End) UnmarshalJSON(text []byte) error {
	var at *time.Time
	err := json.Unmarshal(text, &at)
	if *e = math.MaxInt64; at != nil {
		*e = End(at.UnixMilli())
	}
	return err
}

// Choices has a bit for each option of a poll. It is written as their indexes.
type Choices uint32

const maxChoices = 32

// MarshalJSON implements json.Marshaler.
func (c Choices) MarshalJSON() ([]byte, error) {
	indexes := []int{}
	for i := range maxChoices {
		if c&(1<<i) != 0 {
			indexes = append(indexes, i)
		}
	}
	return json.Marshal(indexes)
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *Choices) UnmarshalJSON(text []byte) error {
	var indexes []uint
	err := json.Unmarshal(text, &indexes)
	for _, i := range indexes {
		if i >= maxChoices {
			return fmt.Errorf("no poll has an option %d", i)
		}
		*c |= 1 << i
	}
	return err
}

// Stage is how far an erasure has got, from 0. It is written as a name.
type Stage int

func stages() []string { return []string{"retracting", "erasing", "rechecking", "compacting"} }

// MarshalText implements encoding.TextMarshaler.
func (s Stage) MarshalText() ([]byte, error) {
	if s < 0 || int(s) >= len(stages()) {
		return nil, fmt.Errorf("no erasure has a stage %d", s)
	}
	return []byte(stages()[s]), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Stage) UnmarshalText(name []byte) error {
	if *s = Stage(slices.Index(stages(), string(name))); *s < 0 {
		return fmt.Errorf("no erasure has a stage %q", name)
	}
	return nil
}
