package events

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"tidings/internal/id"
)

func TestAnEventIsAddressedOnlyToConsumersThatHaveAUseForIt(t *testing.T) {
	handle := func(context.Context, Event, PostChanged) error { return nil }
	deleted := OnlyIf(func(_ Event, post PostChanged) bool { return post.Deleted }, handle)
	consumers := []Consumer{
		{Name: "all", Handlers: []Handler{On(handle)}},
		Consumer{Name: "deletions", Handlers: []Handler{deleted}}.Then(func(context.Context, Event) error { return nil }),
		{Name: "changes", Handlers: []Handler{OnChange(handle)}},
		Consumer{Name: "either", Handlers: []Handler{deleted}}.After(On(handle)),
		{Name: "off", Handlers: []Handler{On(handle)}, Draining: true},
		{Name: "none"},
	}
	to := func(event Event) (names []string) {
		for _, message := range address([]Event{event}, consumers) {
			names = append(names, message.Consumer)
		}
		return names
	}
	ids := id.NewSource(time.Now)
	created := New(ids, PostChanged{}).At(1)

	assert.Equal(t, []string{"all", "either"}, to(created))
	assert.Equal(t, []string{"all", "deletions", "changes", "either"}, to(New(ids, PostChanged{Deleted: true}).At(2)))
	created.Format++
	assert.Equal(t, []string{"all", "deletions", "changes", "either"}, to(created), "one that cannot be read is kept for a worker that can")
}
