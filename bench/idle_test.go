package bench

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"tidings/bench/workload"
	"tidings/internal/contract"
	"tidings/internal/testrig"
)

// BenchmarkIdleServer reports how long an embedded server takes until it is ready, on a new folder and on one that
// it has used, and its resident memory ten seconds later.
func BenchmarkIdleServer(b *testing.B) {
	b.Setenv("CGO_ENABLED", "0") // As it is shipped.
	binary := contract.Must(testrig.Install(b.TempDir()))(b)
	for b.Loop() {
		folder := b.TempDir()
		for _, start := range []string{"first", "next"} {
			began := time.Now()
			site := binary.Spawn(b, "serve", "--data", folder)
			require.Equal(b, http.StatusOK, site.Anonymous().Fetch(http.MethodGet, "/readyz", nil).Status)
			report(b, start+"-ready-ms", time.Since(began).Seconds()*1e3)
			require.True(b, site.Anonymous().Do(`{ publicFeed { liveCursor } }`).Get("publicFeed.liveCursor").Exists())
			time.Sleep(10 * time.Second)
			report(b, start+"-idle-MB", float64(contract.Must(workload.RSS(site.PID()))(b))/1e6)
			require.NoError(b, site.Stop())
		}
	}
}
