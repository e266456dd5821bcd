package e2e

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"tidings/internal/control"
	"tidings/internal/testrig"
)

func callerNames() [7]string {
	return [7]string{"anonymous", "stranger", "blocked", "follower", "owner", "partner", "moderator"}
}

// An accessWorld is an owner whose every private thing holds the word "secret", and those around them.
type accessWorld struct {
	t       *testing.T
	site    *testrig.Site
	callers map[string]*testrig.Client
	things  *strings.Replacer
}

func newAccessWorld(t *testing.T) accessWorld {
	site := testrig.Start(t, testrig.NewMailbox(t).Flags...)
	owner, herald := signUpWithEmail(site, "owner", "secret@example.org"), site.SignUp("herald")
	callers := map[string]*testrig.Client{"owner": owner, "moderator": site.Staff("moderator", "moderator")}
	for _, name := range []string{"stranger", "blocked", "follower"} {
		callers[name] = site.SignUp(name)
	}
	for _, c := range callers {
		c.Follow(herald)
	}
	follower, blocked, enemy := callers["follower"], callers["blocked"], site.SignUp("secret_enemy")
	follower.Follow(owner)
	blocked.Follow(owner)
	enemy.Do(updateProfile, vars{"input": vars{"bio": "a secret enemy"}})
	owner.Do(testrig.ToAccount("block", blocked.ID))
	owner.Do(testrig.ToAccount("block", enemy.ID))
	site.Settle()
	owner.Do(`mutation { setResumeState(state: "secret") { sessionId } }`)
	photo, cursor := owner.Upload(testrig.Photo(t, 8, 8)), owner.LiveCursor()
	owner.Do(`mutation($id: ID!) { updateMedia(input: {id: $id, altText: "secret"}) { __typename } }`, vars{"id": photo})
	post := owner.Post("secret words, @blocked #tag", vars{"visibility": "FOLLOWERS", "mediaIds": []string{photo}})
	inbox := owner.Do(`{ notifications { liveCursor } }`).Get("notifications.liveCursor").Str
	follower.Do(testrig.ToPost("like", post))
	ballot := owner.Post("a poll", vars{"visibility": "FOLLOWERS", "poll": vars{"options": []string{"a", "b"}}})
	list := owner.Do(`mutation { createList(name: "secret") { list { id } } }`).Get("createList.list.id").Str
	hermit := site.SignUp("hermit")
	hermit.Post("a secret, once the account is private #tag")
	hermit.Do(updateProfile, vars{"input": vars{"bio": "a secret hermit", "private": true}})
	follower.Post("a secret for @owner", vars{"visibility": "MENTIONED"})
	for _, mutation := range []string{
		`bookmark(postId: "` + post + `")`, `addToList(listId: "` + list + `", userId: "` + follower.ID + `")`,
		`follow(userId: "` + hermit.ID + `")`, `mute(userId: "` + hermit.ID + `")`, `dismissSuggestion(userId: "` + hermit.ID + `")`,
		`muteWord(word: "secretary")`, `followTag(tag: "secret")`,
	} {
		act(owner, "%s", mutation)
	}
	site.Settle()
	herald.Post("the end #tag")
	site.Settle()
	testrig.Until(t, "the post is searchable", func() bool {
		return owner.Do(`{ searchPosts(query: "words") { edges { cursor } } searchUsers(query: "owner") { edges { cursor } } }`).Get("[searchPosts,searchUsers].#.edges.#").Raw == "[1,1]"
	})
	var things []string
	for name, value := range map[string]string{
		"OWNER": owner.ID, "HERALD": herald.ID, "POST": post, "PHOTO": photo, "LOOSE": owner.Upload(testrig.Photo(t, 8, 8)),
		"INBOX": inbox, "BALLOT": ballot, "LIST": list, "EDGE": owner.Do(`{ homeFeed { edges { cursor } } }`).Get("homeFeed.edges.0.cursor").Str,
		"CURSOR": cursor, "SESSION": sessionOf(owner), "PASSWORD": testrig.Password,
		"NOTICE":    owner.Do(`{ notifications(first: 1) { edges { node { id } } } }`).Get("notifications.edges.0.node.id").Str,
		"REPORT":    follower.Do(`mutation($id: ID!) { r: reportPost(postId: $id, reason: SPAM) { reportId } }`, vars{"id": post}).Get("r.reportId").Str,
		"COMPLAINT": follower.Do(`mutation($id: ID!) { r: reportAccount(userId: $id, reason: SPAM) { reportId } }`, vars{"id": herald.ID}).Get("r.reportId").Str,
	} {
		things = append(things, name, strconv.Quote(value))
	}
	callers["anonymous"], callers["partner"] = site.Anonymous(), site.Partner(operate(t, site).do("create", "acme"))
	return accessWorld{t, site, callers, strings.NewReplacer(things...)}
}

func (w accessWorld) outcome(name, operation string) string {
	operation = strings.ReplaceAll(w.things.Replace(operation), "CALLER", name)
	caller := w.callers[name]
	if caller.Handle != "" && caller.Try(whoAmI).Status == http.StatusUnauthorized { // An earlier row has ended its session.
		caller = w.site.SignIn(caller.Handle, testrig.Password)
		w.callers[name] = caller
	}
	if name == "partner" { // It is refused whatever it has not had approved, so first it asks.
		manifest, err := json.Marshal(vars{rand.Text(): operation})
		require.NoError(w.t, err)
		if _, err := w.site.Try(control.Task{Partner: &control.Partner{Name: "acme", Publish: &control.Publish{Manifest: string(manifest)}}}); err != nil {
			require.Regexp(w.t, "account|not open|no mutation", err.Error())
		}
	}
	var answer, code string
	if strings.HasPrefix(operation, "subscription") {
		stream := caller.Subscribe(operation)
		for code == "" && !strings.Contains(answer, "the end") && !strings.Contains(answer, `"complete"`) && !strings.Contains(answer, "secret") && !strings.Contains(answer, "GAP") {
			message := stream.Message()
			answer, code = answer+message.Raw, message.Get("payload.0.extensions.code").Str
		}
	} else {
		response := caller.Try(operation)
		answer, code = string(response.Body), response.Get("errors.0.extensions.code").Str
	}
	if strings.Contains(answer, "secret") {
		return code + sees
	}
	return cmp.Or(code, ok)
}

func TestEveryCallerGetsWhatTheAccessTableSays(t *testing.T) {
	t.Parallel()
	world := newAccessWorld(t)
	for _, row := range accessTable() {
		var got outcomes
		for _, i := range []int{0, 1, 2, 3, 5, 6, 4} { // The owner goes last, since they may change things.
			got[i] = world.outcome(callerNames()[i], row.operation)
		}
		assert.Equal(t, fmt.Sprint(row.want), fmt.Sprint(got), "%s\nas %v", row.operation, callerNames())
	}
}

func TestTheAccessTableHasEveryRootField(t *testing.T) {
	t.Parallel()
	listed := map[string]bool{}
	for _, row := range accessTable() {
		document, err := parser.ParseQuery(&ast.Source{Input: row.operation})
		require.NoError(t, err, row.operation)
		listed[string(document.Operations[0].Operation)+" "+document.Operations[0].SelectionSet[0].(*ast.Field).Name] = true
	}
	schema := gqlparser.MustLoadSchema(&ast.Source{Input: projectFile(t, "schema.graphqls")})
	for kind, root := range map[string]*ast.Definition{"query": schema.Query, "mutation": schema.Mutation, "subscription": schema.Subscription} {
		for _, field := range root.Fields {
			assert.True(t, listed[kind+" "+field.Name] || strings.HasPrefix(field.Name, "__"), "the %s %s has no row in accessTable", kind, field.Name)
		}
	}
}
