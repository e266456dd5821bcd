package e2e

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

func statusAnd(r testrig.Response, text string) string { return fmt.Sprint(r.Status, " ", text) }

// used sums a report over its days, since a test can run through midnight.
func (o operator) used(name, operation string) (requests, cost, refused int64) {
	for _, row := range gjson.Parse(o.do("usage", name, "--json")).Array() {
		if row.Get("operation").Str == operation {
			requests, cost, refused = requests+row.Get("requests").Int(), cost+row.Get("cost").Int(), refused+row.Get("refused").Int()
		}
	}
	return requests, cost, refused
}

func TestAQuotaIsSpentByCostAndReported(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	op := operate(t, site)
	site.SignUp("ada")
	acme := site.Partner(op.add("acme", vars{
		"1": profileQuery, "page": `query Page($n: Int) { searchUsers(query: "a", first: $n) { edges { node { id } } } }`,
	}, "--quota=13", "--window=1h"))

	vast := acme.Request(vars{"documentId": "page", "variables": vars{"n": 50}})
	assert.Equal(t, "400 LIMIT_EXCEEDED", statusAnd(vast, outcome(vast)))
	assert.Contains(t, vast.Get("errors.0.message").Str, "more than the whole quota of 13")
	assert.Empty(t, vast.Header.Get("Retry-After"))

	first := acme.Request(byID("1")).Header
	assert.Equal(t, `"cost";q=13;w=3600`, first.Get("RateLimit-Policy"))
	assert.Regexp(t, `^"cost";r=10;t=3\d\d\d$`, first.Get("RateLimit"))
	ways := transports(acme)
	for _, name := range []string{"GET", "SSE", "WebSocket"} {
		assert.Equal(t, profileData, ways[name](byID("1")), name)
	}
	for name, send := range ways {
		assert.Equal(t, "RATE_LIMITED", send(byID("1")), name)
	}
	spent := acme.Request(byID("1"))
	assert.Equal(t, http.StatusTooManyRequests, spent.Status)
	assert.Equal(t, `"cost";r=1;t=`+spent.Header.Get("Retry-After"), spent.Header.Get("RateLimit"))

	if stacktest.Enabled() {
		site.Restart() // There the command is another process, so it sees what this one saves as it stops.
	}
	requests, cost, refused := op.used("acme", "Profile")
	assert.Equal(t, []int64{9, 12, 5}, []int64{requests, cost, refused})

	op.do("update", "acme", "--window=2h")
	awaitOutcome(t, acme, byID("1"), profileData)
	site.Restart()
	_, cost, _ = operate(t, site).used("acme", "Profile")
	assert.EqualValues(t, 15, cost)
}

func TestGatewaysShareAPartnersQuotaAndRevocation(t *testing.T) {
	stacktest.Require(t)
	cluster := binary(t).Cluster(t, 17520, "--no-rate-limits")
	op := operator{t, cluster.Flags}
	cluster.Front.SignUp("ada")
	acme := cluster.Front.Partner(op.add("acme", vars{"1": profileQuery}, "--quota=30", "--window=1h"))

	var granted atomic.Int64
	var callers sync.WaitGroup
	for i := range 16 {
		callers.Go(func() {
			answer, err := acme.At(cluster.Gateways[i%2]).Call(profileQuery)
			if assert.NoError(t, err) && assert.Contains(t, []string{profileData, "RATE_LIMITED"}, outcome(answer)) && answer.Status == http.StatusOK {
				granted.Add(1)
			}
		})
	}
	callers.Wait()
	require.EqualValues(t, 10, granted.Load())
	testrig.Until(t, "both gateways have saved their usage", func() bool {
		requests, cost, refused := op.used("acme", "Profile")
		return requests == 16 && cost == 30 && refused == 6
	})

	sockets := []*testrig.Stream{acme.At(cluster.Gateways[0]).Subscribe(profileQuery), acme.At(cluster.Gateways[1]).Subscribe(profileQuery)}
	op.do("revoke", "acme")
	for i, socket := range sockets {
		assert.Equal(t, 4403, socket.Closed())
		assert.Equal(t, "UNAUTHENTICATED", acme.At(cluster.Gateways[i]).Refused(profileQuery))
	}
}
