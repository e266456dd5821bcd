package memory_test

import (
	"testing"
	"time"

	"tidings/subgraphs/feed"
	"tidings/subgraphs/feed/memory"
	"tidings/subgraphs/feed/storetest"
)

func TestTimelines(t *testing.T) {
	storetest.RunTimelines(t, func(_ *testing.T, length int, idle time.Duration) feed.Timelines {
		return memory.NewTimelines(length, idle)
	})
}

func TestDropping(t *testing.T) { storetest.RunDropper(t, memory.NewTimelines(3, time.Hour)) }
