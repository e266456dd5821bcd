package e2e

import (
	"net/http"
	"os"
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
			got := send(vars{"query": kind + " { " + callOf(schema, kind, field) + " }"})
			switch {
			case auth.FieldNeed(kind, field.Name).Check(auth.PartnerScopes, false) != nil:
				assert.Equal(t, "UNAUTHENTICATED", got, field.Name)
			case kind == "subscription" && field.Arguments.ForName("after") != nil:
				assert.Equal(t, "BAD_USER_INPUT", got, "%s gets as far as its cursor", field.Name)
			default:
				assert.Regexp(t, `{"`+field.Name+`":|^NOT_FOUND$`, got, "a stream has no null with which to say that there is no x")
			}
		}
	}
}

// callOf returns a valid selection of a root field. A stream gets a bad cursor, or it might never answer.
func callOf(schema *ast.Schema, kind string, field *ast.FieldDefinition) string {
	call, arguments := field.Name, ""
	for _, argument := range field.Arguments {
		if values := schema.Types[argument.Type.Name()].EnumValues; argument.Type.NonNull && len(values) > 0 {
			arguments += argument.Name + ": " + values[0].Name + " "
		} else if argument.Type.NonNull || kind == "subscription" && argument.Name == "after" {
			arguments += argument.Name + `: "x" `
		}
	}
	if arguments != "" {
		call += "(" + arguments + ")"
	}
	if schema.Types[field.Type.Name()].IsCompositeType() {
		call += " { __typename }"
	}
	return call
}
