package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"tidings/internal/testrig"
)

const revokeSession = `mutation($id: ID!) { revokeSession(id: $id) { sessionId } }`

func sessionOf(c *testrig.Client) string { return c.Do(`{ session { id } }`).Get("session.id").Str }

func TestDevicesAreListedAndRevoked(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	laptop, stranger := site.SignUp("reader"), site.SignUp("stranger")
	phone := laptop.With("Authorization", "Bearer "+site.Anonymous().With("User-Agent", "Demo/1.0 \t (phone)").
		Do(signIn, vars{"login": "reader", "password": testrig.Password}).Get("signIn.accessToken").Str)
	tablet := site.SignIn("reader", testrig.Password)
	phone.Do(`mutation { setDevice(input: {network: NET_2G}) { sessionId } setResumeState(state: "at 12") { sessionId } }`)
	socket := phone.Listen(phone.LiveCursor(), "kind")

	const devices = `query($after: String) { sessions(first: 2, after: $after) {
		edges { node { name current device { network } resumeState } } pageInfo { endCursor hasNextPage } } }`
	first := laptop.Do(devices).Get("sessions")
	assert.JSONEq(t, `{"name": "Demo/1.0 (phone)", "current": false, "device": {"network": "NET_2G"}, "resumeState": null}`, first.Get("edges.1.node").Raw)
	assert.Equal(t, `[true]`, laptop.Do(devices, vars{"after": first.Get("pageInfo.endCursor").Str}).Get("sessions.edges.#.node.current").Raw)

	target := vars{"id": sessionOf(phone)}
	assert.Equal(t, "NOT_FOUND id", stranger.Refused(revokeSession, target))
	laptop.Do(revokeSession, target)
	assert.Equal(t, closeForbidden, socket.Closed())
	assert.Equal(t, "UNAUTHENTICATED", phone.Refused(whoAmI))

	tablet.Do(`mutation { revokeOtherSessions { sessionId } }`)
	assert.Equal(t, "UNAUTHENTICATED", laptop.Refused(whoAmI))
	assert.Equal(t, `[true]`, tablet.Do(devices).Get("sessions.edges.#.node.current").Raw)
	stranger.Do(whoAmI)
}

func TestResumeStateOutlivesTokensAndProcesses(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	reader := site.SignUp("reader")
	const keep = `mutation($state: String!) { setResumeState(state: $state) { sessionId } }`
	reader.Do(keep, vars{"state": `{"cursor": "東"}`})
	assert.Equal(t, "LIMIT_EXCEEDED state", reader.Refused(keep, vars{"state": strings.Repeat("a", 4097)}))

	site.Restart()

	assert.JSONEq(t, `{"cursor": "東"}`, refreshed(site, reader).Do(`{ session { resumeState } }`).Get("session.resumeState").Str)
}

func TestAnOldRefreshTokenEndsTheSessionOnceItsSuccessorIsUsed(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	first := site.SignUp("reader")
	second := refreshed(site, first)
	assert.Equal(t, second.RefreshToken, refreshed(site, first).RefreshToken, "two tabs that refresh at once get the same token")
	third := refreshed(site, second)

	madeUp := sessionOf(third) + ".made.up"
	assert.Equal(t, "UNAUTHENTICATED refreshToken", site.Anonymous().Refused(refresh, vars{"token": madeUp}))
	third.Do(whoAmI)

	assert.Equal(t, "UNAUTHENTICATED refreshToken", site.Anonymous().Refused(refresh, vars{"token": first.RefreshToken}))
	assert.Equal(t, "UNAUTHENTICATED", third.Refused(whoAmI))
}
