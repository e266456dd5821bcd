package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"tidings/internal/config"
)

// headroom is the least that a busy server allocates between collections. By default it is as much as is live,
// and a server with little in its caches would spend a fifth of its time marking its schemas again.
const headroom = 64 << 20

// startUp is ample time to compose the schemas and open the stores.
const startUp = 3 * time.Second

// tuneMemory sets the runtime up for serving, until ctx ends.
func tuneMemory(ctx context.Context, settings config.Monitoring) {
	if settings.AdminListen == "" {
		runtime.MemProfileRate = 0 // Linking pprof starts the sampling of allocations, and nobody can ask for a profile.
	}
	time.AfterFunc(startUp, debug.FreeOSMemory) // An idle server would keep the garbage of its start for minutes.
	if os.Getenv("GOGC") == "" {
		go paceCollector(ctx)
	}
}

// paceCollector leaves an idle server at the default, and so small.
func paceCollector(ctx context.Context) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
	ticks, allocated, percent := time.Tick(time.Second), uint64(1<<63), 100
	for {
		select {
		case <-ticks:
		case <-ctx.Done():
			return
		}
		metrics.Read(samples)
		live, wanted := max(samples[0].Value.Uint64(), 4<<20), 100
		if busy := samples[1].Value.Uint64() > allocated+headroom/4; busy {
			wanted = max(100, int(headroom/live)*100)
		}
		if allocated = samples[1].Value.Uint64(); wanted != percent {
			percent = wanted
			debug.SetGCPercent(percent)
		}
	}
}
