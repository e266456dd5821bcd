package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"tidings/internal/testrig"
)

const (
	reportPost    = `mutation($id: ID!, $comment: String) { filed: reportPost(postId: $id, reason: HARASSMENT, comment: $comment) { reportId } }`
	reportAccount = `mutation($id: ID!) { filed: reportAccount(userId: $id, reason: SPAM) { reportId } }`
	appoint       = `mutation($id: ID!, $role: AccountRole!) { setRole(userId: $id, role: $role) { account { role } } }`
)

func closeReport(verb, report string) string {
	return fmt.Sprintf(`mutation { closed: %sReport(reportId: %q) { report { status } } }`, verb, report)
}

// staffList pages through a list two at a time, and returns a selection of each member.
func staffList(c *testrig.Client, field, filter, selection string) (nodes []gjson.Result) {
	query := fmt.Sprintf(`query($after: String) { list: %s(%s first: 2, after: $after) { edges { node { %s } } pageInfo { hasNextPage endCursor } } }`, field, filter, selection)
	for after := (vars{}); ; {
		list := c.Do(query, after).Get("list")
		nodes = append(nodes, list.Get("edges.#.node").Array()...)
		if !list.Get("pageInfo.hasNextPage").Bool() {
			return nodes
		}
		after["after"] = list.Get("pageInfo.endCursor").Str
	}
}

// audited returns the audit log, oldest first, as who did what to whom.
func audited(c *testrig.Client) (lines []string) {
	for _, e := range staffList(c, "auditLog", "", "actor { handle } action account { handle } role") {
		line := strings.Join(testrig.Strings(e.Get("[actor.handle,action,account.handle,role]")), " ")
		lines = append([]string{strings.TrimSpace(line)}, lines...)
	}
	return lines
}

func TestAReportShowsStaffWhatTheyCouldNotOtherwiseSee(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	admin, moderator, author, target := site.Staff("admin", "admin"), site.SignUp("moderator"), site.SignUp("author"), site.SignUp("target")
	admin.Do(appoint, vars{"id": moderator.ID, "role": "MODERATOR"})
	photo := author.Upload(testrig.Photo(t, 16, 16))
	post := author.Post("for @target alone", vars{"visibility": "MENTIONED", "mediaIds": []string{photo}})
	author.Do(updateProfile, vars{"input": vars{"bio": "buy now", "avatarId": author.Upload(testrig.Photo(t, 16, 16))}})
	author.Do(testrig.ToAccount("block", moderator.ID))
	file := func(mutation string, input vars) string { return target.Do(mutation, input).Get("filed.reportId").Str }

	assert.Equal(t, "UNAUTHENTICATED", site.Anonymous().Refused(reportAccount, vars{"id": author.ID}))
	assert.Equal(t, "NOT_FOUND postId", admin.Refused(reportPost, vars{"id": post}))
	assert.Equal(t, "NOT_FOUND userId", moderator.Refused(reportAccount, vars{"id": author.ID}))
	assert.Equal(t, "BAD_USER_INPUT postId", author.Refused(reportPost, vars{"id": post}))
	assert.Equal(t, "LIMIT_EXCEEDED comment", target.Refused(reportPost, vars{"id": post, "comment": strings.Repeat("é", 1001)}))
	onPost, onAuthor := file(reportPost, vars{"id": post, "comment": " <b>cruel</b>\n"}), file(reportAccount, vars{"id": author.ID})
	onModerator := file(reportAccount, vars{"id": moderator.ID})
	assert.Equal(t, onPost, file(reportPost, vars{"id": post}))
	moderator.Do(testrig.Moderate("takeDownPost", post))
	moderator.Do(testrig.Moderate("suspendAccount", author.ID))

	queue := staffList(moderator, "reports", "", `id comment reporter { handle } account { handle suspended } profile { bio avatar { url } } post { text takenDown photos { url } }`)
	require.Len(t, queue, 2, "the third is about the viewer")
	assert.Equal(t, []string{onAuthor, "buy now", "author", "true"}, testrig.Strings(queue[0].Get("[id,profile.bio,account.handle,account.suspended]")))
	assert.Equal(t, []string{"<b>cruel</b>", "target", "for @target alone", "true"}, testrig.Strings(queue[1].Get("[comment,reporter.handle,post.text,post.takenDown]")))
	assert.JSONEq(t, `{"post": null, "media": null, "report": null}`,
		moderator.Do(fmt.Sprintf(`{ post(id: %q) { id } media(id: %q) { id } report(id: %q) { id } }`, post, photo, onModerator)).Raw)
	fetch := func(url string) testrig.Response { return site.Anonymous().Fetch(http.MethodGet, url, nil) }
	url := queue[1].Get("post.photos.0.url").Str
	assert.Equal(t, "image/jpeg", http.DetectContentType(fetch(url).Body))
	assert.Equal(t, "no-store", fetch(queue[0].Get("profile.avatar.url").Str).Header.Get("Cache-Control"))
	assert.Equal(t, http.StatusNotFound, fetch(strings.Replace(url, moderator.ID, admin.ID, 1)).Status)

	assert.Equal(t, "NOT_FOUND reportId", moderator.Refused(closeReport("dismiss", onModerator)))
	moderator.Do(closeReport("resolve", onPost))
	assert.Equal(t, "RESOLVED", admin.Do(closeReport("dismiss", onPost)).Get("closed.report.status").Str)
	admin.Do(closeReport("dismiss", onModerator))
	for status, want := range map[string]string{"OPEN": onAuthor, "RESOLVED": onPost, "DISMISSED": onModerator} {
		found := staffList(admin, "reports", "status: "+status, "id")
		require.Len(t, found, 1)
		assert.Equal(t, want, found[0].Get("id").Str)
	}

	admin.Do(appoint, vars{"id": moderator.ID, "role": "MEMBER"})
	assert.Equal(t, http.StatusNotFound, fetch(url).Status)
	assert.Equal(t, []string{
		"SET_ROLE admin ADMIN", "admin SET_ROLE moderator MODERATOR", "moderator TAKE_DOWN_POST author", "moderator SUSPEND_ACCOUNT author",
		"moderator RESOLVE_REPORT author", "admin DISMISS_REPORT moderator", "admin SET_ROLE moderator MEMBER",
	}, audited(admin))
}

func TestStaffActOnlyOnLowerRoles(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	admin, moderator, peer, member := site.Staff("admin", "admin"), site.SignUp("moderator"), site.SignUp("peer"), site.SignUp("member")
	for _, c := range []*testrig.Client{moderator, peer, peer} {
		admin.Do(appoint, vars{"id": c.ID, "role": "MODERATOR"})
	}

	for _, c := range []*testrig.Client{admin, moderator, peer} {
		assert.Equal(t, "FORBIDDEN userId", moderator.Refused(testrig.Moderate("suspendAccount", c.ID)))
		assert.Equal(t, "FORBIDDEN postId", moderator.Refused(testrig.Moderate("takeDownPost", c.Post("mine"))))
	}
	assert.Equal(t, "FORBIDDEN userId", admin.Refused(appoint, vars{"id": admin.ID, "role": "MEMBER"}))
	assert.Equal(t, "FORBIDDEN", moderator.Refused(appoint, vars{"id": member.ID, "role": "MODERATOR"}))
	for _, operation := range []string{`{ invitations { __typename } }`, `mutation { createInvitation { code } }`} {
		assert.Equal(t, "FORBIDDEN", moderator.Refused(operation))
	}
	for _, operation := range []string{
		`{ reports { __typename } }`, `{ report(id: "x") { id } }`, `{ auditLog { __typename } }`, closeReport("resolve", "x"),
		testrig.Moderate("takeDownPost", "x"), testrig.Moderate("restoreAccount", "x"),
	} {
		assert.Equal(t, "FORBIDDEN", member.Refused(operation), operation)
		assert.Equal(t, "UNAUTHENTICATED", site.Anonymous().Refused(operation), operation)
	}
	const roles = `{ a: user(handle: "admin") { role } b: user(handle: "member") { role } }`
	assert.JSONEq(t, `["ADMIN", "MEMBER"]`, moderator.Do(roles).Get("[a.role,b.role]").Raw)
	assert.JSONEq(t, `[null, "MEMBER"]`, member.Do(roles).Get("[a.role,b.role]").Raw)

	admin.Do(testrig.Moderate("suspendAccount", peer.ID))
	assert.Equal(t, "FORBIDDEN userId", moderator.Refused(testrig.Moderate("restoreAccount", peer.ID)))
	assert.Len(t, audited(moderator), 4, "a refusal or a repeat is no action")
}

func TestReportsAreLimitedAndTheQueueIsBatched(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t, "--auth-token-lifetime=48h")
	moderator, author, reporter := site.Staff("moderator", "moderator"), site.SignUp("author"), site.SignUp("reporter")
	for range 100 {
		reporter.Do(reportPost, vars{"id": author.Post("again")})
	}

	assert.Equal(t, "RATE_LIMITED", reporter.Refused(reportAccount, vars{"id": author.ID}))
	site.Advance(25 * time.Hour)
	reporter.Do(reportAccount, vars{"id": author.ID})

	site.RestartUncached()
	awaitDown(t, site.Endpoint)
	calls := func(first int) int {
		return site.StoreCalls(moderator, func() {
			page := moderator.Do(`query($first: Int) { reports(first: $first) { edges { node { post { text } } } } }`, vars{"first": first})
			require.Len(t, page.Get("reports.edges").Array(), first)
		})
	}
	assert.Equal(t, calls(5), calls(100))
}
