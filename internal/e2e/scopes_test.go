package e2e

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"tidings/internal/testrig"
)

const (
	appPost   = `mutation Say { createPost(input: {text: "hello"}) { post { text author { handle } } } }`
	appPosted = `{"createPost":{"post":{"text":"hello","author":{"handle":"ada"}}}}`
	appEvents = `subscription { homeFeedEvents { kind } }`
)

func TestScopesHoldAtTheGatewayAndInEachSubgraph(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	ada, bob, app := signUpWithEmail(site, "ada", "ada@example.org"), site.SignUp("bob"), registerApp(t, site, "app", "--first-party")
	bob.Follow(ada)
	site.Settle()
	notification := ada.Do(`{ notifications { edges { node { id } } } }`).Get("notifications.edges.0.node.id").Str
	holders := map[string]*testrig.Client{"": app.as("ada", everyScope)}
	for _, scope := range []string{"openid", "read", "write", "follow", "notifications"} {
		holders[scope] = app.as("ada", scope)
	}
	entity := func(kind, id string) string {
		return `{ _entities(representations: [{__typename: "` + kind + `", id: "` + id + `"}]) { __typename } }`
	}
	type row struct{ subgraph, operation, scope string }
	check := func(r row) {
		for scope, holder := range holders {
			allowed := r.scope != "none" && (scope == "" || scope == r.scope || r.scope == "read" && scope != "openid")
			answer := holder.Try(r.operation)
			assert.Equal(t, map[bool]string{false: "FORBIDDEN"}[allowed], answer.Get("errors.0.extensions.code").Str, "%q runs %s: %s", scope, r.operation, answer.Body)
		}
	}
	rows := []row{
		{"users", `{ me { handle } }`, "read"},
		{"users", `{ ... on Query { ...F } } fragment F on Query { me: sessions { edges { cursor } } }`, "none"},
		{"users", `mutation { signIn(input: {login: "ada", password: "x"}) { accessToken } }`, "none"},
		{"feed", `mutation { createPost(input: {text: "a"}) { post { id } } }`, "write"},
		{"social", `mutation { follow(userId: "` + bob.ID + `") { __typename } }`, "follow"},
		{"media", `{ media(id: "med_none") { id } }`, "read"},
		{"search", searchQuery, "read"},
		{"notifications", `{ notifications { unreadCount } }`, "notifications"},
	}
	for _, r := range append(rows, row{"", `{ node(id: "` + notification + `") { ... on Notification { kind } } }`, "notifications"}) {
		check(r)
	}
	assert.Equal(t, "FORBIDDEN", transports(holders["openid"])["WebSocket"](vars{"query": appEvents}))
	assert.Equal(t, "FORBIDDEN", outcome(holders["read"].Fetch(http.MethodPost, "/media", testrig.Photo(t, 8, 8))))
	assert.Equal(t, "FORBIDDEN", holders["write"].Try(updateProfile, postInput(vars{"private": false})).Get("errors.0.extensions.code").Str)
	holders["write"].Do(updateProfile, postInput(vars{"bio": "by an app"}))
	holders[""].Do(updateProfile, postInput(vars{"private": false}))
	holders["write"].Upload(testrig.Photo(t, 8, 8))
	assert.Equal(t, "null", holders["read"].Do(`{ me { email } }`).Get("me.email").Raw)
	assert.Equal(t, "ada@example.org", holders[""].Do(`{ me { email } }`).Get("me.email").Str)

	serving := ""
	for _, r := range append(rows, row{"notifications", entity("Notification", notification), "notifications"}, row{"feed", entity("Post", "pst_none"), "read"}) {
		if r.subgraph != serving {
			serving = r.subgraph
			site.Restart("--roles", serving)
		}
		check(r)
	}
	assert.Contains(t, string(holders["openid"].With("Accept", "text/event-stream").Try(appEvents).Body), "homeFeedEvents needs the scope read")
}

func TestAThirdPartyAppIsAPartnerUntilItIsRevoked(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	op, ada, app := operate(t, site), site.SignUp("ada"), registerApp(t, site, "app", "--title=A Reader")
	assert.Contains(t, op.refused("publish", "app", op.manifest(vars{"1": `{ sessions { edges { cursor } } }`})), "sessions is not open to apps")
	op.do("publish", "app", op.manifest(vars{"say": appPost, "events": appEvents}))
	tokens := app.trade(app.code("ada", everyScope))
	holder := app.with(tokens)

	awaitOutcome(t, holder, byID("say"), appPosted)
	assert.NotEmpty(t, holder.Request(byID("say")).Header.Get("RateLimit"))
	assert.Equal(t, "FORBIDDEN", holder.Refused(whoAmI), "it is not approved")
	assert.Equal(t, "FORBIDDEN", outcome(site.Partner(app.credentials).Request(byID("say"))))
	assert.Equal(t, "FORBIDDEN", outcome(app.with(app.renew(tokens, "scope", "read")).Request(byID("say"))))

	t.Log("its user can take the grant away")
	socket := holder.Subscribe(appEvents)
	grant := ada.Do(`{ sessions { edges { node { id name } } } }`).Get("sessions.edges.0.node")
	assert.Equal(t, "A Reader", grant.Get("name").Str)
	ada.Do(`mutation($id: ID!) { revokeSession(id: $id) { sessionId } }`, vars{"id": grant.Get("id").Str})
	assert.Equal(t, closeForbidden, socket.Closed())

	t.Log("a new secret leaves grants alone, and a lost scope binds them")
	tokens = app.trade(app.code("ada", "write offline_access"))
	holder = app.with(tokens)
	app.credentials = op.do("rotate", "app")
	assert.Equal(t, "400 invalid_scope", oauthError(app.renew(tokens, "scope", "follow")))
	socket = holder.Subscribe(appEvents)
	op.do("update", "app", "--scope=read,offline_access")
	assert.Equal(t, closeForbidden, socket.Closed())
	assert.Equal(t, "FORBIDDEN", outcome(holder.Request(byID("say"))))
	tokens = app.renew(tokens)
	assert.Equal(t, "offline_access read", tokens.Get("scope").Str)

	socket = holder.Subscribe(appEvents)
	op.do("revoke", "app")
	assert.Equal(t, closeForbidden, socket.Closed())
	assert.Equal(t, "UNAUTHENTICATED", outcome(holder.Request(byID("events"))))
	assert.Equal(t, "401 invalid_client", oauthError(app.renew(tokens)))
}
