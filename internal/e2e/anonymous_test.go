package e2e

import (
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"tidings/internal/auth"
	"tidings/internal/testrig"
)

func TestAnonymousCallersCanBeRestrictedAndStillSignIn(t *testing.T) {
	t.Parallel()
	for mode, firstParty := range map[string]string{"persisted": profileData, "closed": "UNAUTHENTICATED"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			site := testrig.Start(t, "--anonymous="+mode)
			op, nobody := operate(t, site), site.Anonymous()
			op.add("web", vars{"1": profileQuery}, "--first-party")
			acme := site.Partner(op.add("acme", vars{"1": searchQuery}))

			site.SignUp("ada")
			ada := site.SignIn("ada", testrig.Password)
			nobody.Do(`mutation($token: String!) { __typename refreshSession(refreshToken: $token) { accessToken } }`, vars{"token": ada.RefreshToken})
			assert.Equal(t, searchData, ada.Do(searchQuery).Raw)
			assert.Equal(t, searchData, outcome(acme.Request(byID("1"))))

			automatic := byHash(searchQuery)
			automatic["query"] = searchQuery
			assert.Equal(t, searchData, outcome(ada.Request(automatic)))
			for name, send := range transports(nobody) {
				assert.Equal(t, firstParty, send(byID("1")), name)
				assert.JSONEq(t, `{"signUps": {"mode": "OPEN"}}`, send(vars{"query": `{ signUps { mode } }`}), name)
				for _, request := range []vars{
					{"query": searchQuery, "documentId": "1"}, automatic, byHash(searchQuery), {"query": `{ __schema { types { name } } }`},
					{"query": `{ signUps: user(handle: "ada") { id } }`}, {"query": `{ signUps { mode } user(handle: "ada") { id } }`},
					{"query": `{ signIn: user(handle: "ada") { id } }`},
					{"query": `mutation { signIn(input: {login: "a", password: "b"}) { accessToken } signOut { sessionId } }`},
				} {
					assert.Equal(t, "UNAUTHENTICATED", send(request), "%s %v", name, request)
				}
			}
			failed := nobody.Try(`mutation { signIn(input: {login: "ada", password: "wrong"}) { user { handle } } }`)
			assert.JSONEq(t, `{"signIn": null}`, failed.Get("data").Raw)
			assert.Equal(t, http.StatusUnauthorized, nobody.Fetch(http.MethodPost, "/media", testrig.Photo(t, 8, 8)).Status)
		})
	}
}

func TestPublishingKnowsWhichFieldsNeedAnAccount(t *testing.T) {
	t.Parallel()
	sdl, err := os.ReadFile("../../schema.graphqls")
	require.NoError(t, err)
	schema := gqlparser.MustLoadSchema(&ast.Source{Input: string(sdl)})
	send := transports(testrig.Start(t).Anonymous())["WebSocket"]

	for kind, root := range map[string]*ast.Definition{"query": schema.Query, "subscription": schema.Subscription} {
		for _, field := range root.Fields {
			if strings.HasPrefix(field.Name, "__") {
				continue
			}
			call := field.Name
			if at := slices.IndexFunc(field.Arguments, func(arg *ast.ArgumentDefinition) bool { return arg.Type.NonNull }); at >= 0 {
				call += "(" + field.Arguments[at].Name + `: "x")`
			}
			got := send(vars{"query": kind + " { " + call + " { __typename } }"})
			if auth.FieldNeed(kind, field.Name).Check(auth.PartnerScopes, false) != nil {
				assert.Equal(t, "UNAUTHENTICATED", got, field.Name)
			} else {
				assert.Regexp(t, `{"`+field.Name+`":|^NOT_FOUND$`, got, "a stream has no null with which to say that there is no x")
			}
		}
	}
}
