package e2e

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/testrig"
)

func TestPrivateLists(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	owner, ann, bob := site.SignUp("owner"), site.SignUp("ann"), site.SignUp("bob")
	const creating = `mutation($name: String!, $key: String) { createList(name: $name, idempotencyKey: $key) { list { id name } } }`
	create := func(name, key string) string {
		return owner.Do(creating, vars{"name": name, "key": key}).Get("createList.list.id").Str
	}
	change := func(verb, list string, member *testrig.Client) string {
		return fmt.Sprintf(`mutation { %s(listId: %q, userId: %q) { list { memberCount } user { handle } } }`, verb, list, member.ID)
	}
	members := func(list string) []string { return listed(owner, `list(id: "`+list+`") { members(%s) %s }`) }
	const read = `query($id: ID!) { list(id: $id) { name memberCount } }`
	friends, work := create(" Close\n friends ", "first"), create("Work", "")

	t.Run("writes are safe to repeat", func(t *testing.T) {
		assert.Equal(t, friends, create("Again", "first"))
		for range 2 {
			owner.Do(change("addToList", friends, ann))
			owner.Do(change("addToList", friends, bob))
			assert.JSONEq(t, `{"list": {"memberCount": 1}, "user": {"handle": "ann"}}`, owner.Do(change("addToList", work, ann)).Get("addToList").Raw)
			assert.Equal(t, "Office", owner.Do(`mutation($id: ID!) { renameList(id: $id, name: "Office") { list { name } } }`, vars{"id": work}).Get("renameList.list.name").Str)
		}
		assert.JSONEq(t, `{"name": "Close friends", "memberCount": 2}`, owner.Do(read, vars{"id": friends}).Get("list").Raw)
		assert.Equal(t, []string{work, friends}, listed(owner, `lists(%s) %s`))
		assert.Equal(t, []string{bob.ID, ann.ID}, members(friends))
		assert.Equal(t, []string{work, friends}, testrig.Strings(owner.Do(`{ user(handle: "ann") { viewerLists { id } } }`).Get("user.viewerLists.#.id")))
	})

	t.Run("nobody else knows of a list", func(t *testing.T) {
		assert.Equal(t, "null", ann.Do(read, vars{"id": friends}).Get("list").Raw)
		assert.Equal(t, "UNAUTHENTICATED", site.Anonymous().Refused(read, vars{"id": friends}))
		for _, other := range []*testrig.Client{ann, site.Anonymous()} {
			assert.Equal(t, "[]", other.Do(`{ user(handle: "ann") { viewerLists { id } } }`).Get("user.viewerLists").Raw)
		}
		assert.Equal(t, "NOT_FOUND listId", ann.Refused(change("addToList", work, bob)))
		assert.Equal(t, "NOT_FOUND listId", ann.Refused(change("removeFromList", friends, ann)))
		assert.Equal(t, "NOT_FOUND id", ann.Refused(`mutation($id: ID!) { renameList(id: $id, name: "Mine") { list { id } } }`, vars{"id": friends}))
		ann.Do(`mutation($id: ID!) { deleteList(id: $id) { deletedId } }`, vars{"id": friends})
		assert.JSONEq(t, `{"name": "Close friends", "memberCount": 2}`, owner.Do(read, vars{"id": friends}).Get("list").Raw)
		site.Settle()
		assert.Empty(t, ann.Do(`{ notifications { edges { cursor } } }`).Get("notifications.edges").Array())
	})

	t.Run("store calls do not grow with the page", func(t *testing.T) {
		calls := func(first int) int {
			return site.StoreCalls(owner, func() {
				owner.Do(`query($first: Int) { lists(first: $first) { edges { node { memberCount members { edges { node { viewerLists { memberCount } } } } } } } }`, vars{"first": first})
			})
		}
		calls(2) // Fills the cache of profiles.
		assert.Equal(t, calls(1), calls(2))
	})

	t.Run("a block hides a member, who can still be removed", func(t *testing.T) {
		bob.Do(testrig.ToAccount("block", owner.ID))
		owner.Do(testrig.ToAccount("block", ann.ID))
		assert.Empty(t, members(friends))
		assert.Equal(t, "NOT_FOUND userId", owner.Refused(change("addToList", work, bob)))
		assert.Equal(t, "FORBIDDEN userId", owner.Refused(change("addToList", work, ann)))
		assert.JSONEq(t, `{"list": {"memberCount": 1}, "user": null}`, owner.Do(change("removeFromList", friends, bob)).Get("removeFromList").Raw)
		owner.Do(testrig.ToAccount("unblock", ann.ID))
		assert.Equal(t, []string{ann.ID}, members(friends))
	})

	t.Run("lists are exported, and erased with their owner or member", func(t *testing.T) {
		leaver, name, key := site.SignUp("leaver"), word(), word()
		own := leaver.Do(creating, vars{"name": name, "key": key}).Get("createList.list.id").Str
		leaver.Do(change("addToList", own, ann))
		owner.Do(change("addToList", friends, leaver))
		file := site.Anonymous().Fetch(http.MethodGet, exportLink(leaver), nil).Body
		archive := contract.Must(zip.NewReader(bytes.NewReader(file), int64(len(file))))(t)
		exported := gjson.ParseBytes(contract.Must(fs.ReadFile(archive, "lists.json"))(t))
		assert.JSONEq(t, `[["`+name+`", ["ann"]]]`, exported.Get("#.[name,members.#.handle]").Raw)

		require.Len(t, site.Search(name, key), 2)
		leaver.Do(deleteAccount, vars{"password": testrig.Password})
		assert.Equal(t, []string{ann.ID}, members(friends))
		awaitErasure(t, site, name, key, id.ID(own).Key(), id.ID(leaver.ID).Key())
		owner = site.SignIn("owner", testrig.Password) // The clock has moved on.
		assert.EqualValues(t, 1, owner.Do(read, vars{"id": friends}).Get("list.memberCount").Int())
	})

	t.Run("limits", func(t *testing.T) {
		assert.Equal(t, "BAD_USER_INPUT name", owner.Refused(creating, vars{"name": " \n"}))
		assert.Equal(t, "LIMIT_EXCEEDED name", owner.Refused(creating, vars{"name": strings.Repeat("é", 101)}))
		assert.Equal(t, "NOT_FOUND userId", owner.Refused(change("addToList", work, &testrig.Client{ID: "usr_nobody"})))
		var fill strings.Builder
		for i := range 98 {
			fmt.Fprintf(&fill, `l%d: createList(name: "More") { __typename } `, i)
		}
		owner.Do("mutation {" + fill.String() + "}")
		require.Equal(t, "LIMIT_EXCEEDED", owner.Refused(creating, vars{"name": "Too many"}))
		for range 2 {
			owner.Do(`mutation($id: ID!) { deleteList(id: $id) { deletedId } }`, vars{"id": work})
		}
		assert.Equal(t, "null", owner.Do(read, vars{"id": work}).Get("list").Raw)
		assert.NotEmpty(t, create("Room again", ""))
	})

	t.Run("the subgraph resolves a list only for its owner", func(t *testing.T) {
		const entity = `query($id: ID!) { _entities(representations: [{__typename: "List", id: $id}]) { ... on List { name } } }`
		member := site.SignIn("ann", testrig.Password)
		site.Restart("--roles", "social")
		assert.JSONEq(t, `[{"name": "Close friends"}]`, owner.Do(entity, vars{"id": friends}).Get("_entities").Raw)
		assert.JSONEq(t, `[null]`, member.Do(entity, vars{"id": friends}).Get("_entities").Raw)
	})
}
