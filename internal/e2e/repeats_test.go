package e2e

import (
	"net/http"
	"path"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"tidings/internal/testrig"
	"tidings/subgraphs/media/resumable"
)

const reportWithKey = `mutation($id: ID!, $key: String) { reportPost(postId: $id, reason: SPAM, idempotencyKey: $key) { reportId } }`

// raceRepeats makes a request several times at once, and once more afterwards. All must get the answer that it returns.
func raceRepeats(t *testing.T, request func() (testrig.Response, error), answer func(testrig.Response) string) string {
	t.Helper()
	responses := make([]testrig.Response, 3)
	var racers errgroup.Group
	for i := range responses {
		racers.Go(func() (err error) {
			responses[i], err = request()
			return err
		})
	}
	require.NoError(t, racers.Wait())
	last, err := request()
	require.NoError(t, err)
	require.NotEmpty(t, answer(last), "%s", last.Body)
	for _, response := range responses {
		require.Equal(t, answer(last), answer(response), "%s", response.Body)
	}
	return answer(last)
}

func raceMutation(t *testing.T, c *testrig.Client, mutation string, args vars, answer string) string {
	t.Helper()
	return raceRepeats(t, func() (testrig.Response, error) { return c.Call(mutation, args) },
		func(r testrig.Response) string { return r.Get("data." + answer).Str })
}

func TestRepeatsMakeOneThing(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	admin, member, nobody := site.Staff("admin", "admin"), site.SignUp("member"), site.Anonymous()
	photo := bulkyPhoto(t, 2)

	t.Run("a report, even once it is closed and its post is hidden", func(t *testing.T) {
		post := site.SignUp("spammer").Post("spam")
		args := vars{"id": post, "key": "key"}
		report := raceMutation(t, member, reportWithKey, args, "reportPost.reportId")
		admin.Do(`mutation($id: ID!) { resolveReport(reportId: $id) { __typename } }`, vars{"id": report})
		assert.NotEqual(t, report, admin.Do(reportWithKey, args).Get("reportPost.reportId").Str, "each account has its own keys")
		admin.Do(testrig.Moderate("takeDownPost", post))

		assert.Equal(t, report, member.Do(reportWithKey, args).Get("reportPost.reportId").Str)
		assert.NotEqual(t, report, raceMutation(t, member, `mutation($id: ID!) { reportAccount(userId: $id, reason: SPAM, idempotencyKey: "key") { reportId } }`,
			vars{"id": admin.ID}, "reportAccount.reportId"), "and so has each mutation")
		assert.Equal(t, "LIMIT_EXCEEDED idempotencyKey", member.Refused(reportWithKey, vars{"id": post, "key": strings.Repeat("k", 201)}))
	})

	t.Run("a login session, until it is refreshed", func(t *testing.T) {
		const signIn = `mutation($password: String!) { signIn(input: {login: "member", password: $password, idempotencyKey: "key"}) { refreshToken } }`
		token := raceMutation(t, nobody, signIn, vars{"password": testrig.Password}, "signIn.refreshToken")
		assert.Len(t, member.Do(`{ sessions { edges { cursor } } }`).Get("sessions.edges").Array(), 2)
		assert.Equal(t, "UNAUTHENTICATED", nobody.Refused(signIn, vars{"password": "a wrong password"}))

		nobody.Do(`mutation($token: String!) { refreshSession(refreshToken: $token) { accessToken } }`, vars{"token": token})

		assert.Equal(t, "CONFLICT idempotencyKey", nobody.Refused(signIn, vars{"password": testrig.Password}))
	})

	t.Run("media from one request", func(t *testing.T) {
		post := func(c *testrig.Client, key string) (testrig.Response, error) {
			return c.With("Idempotency-Key", key).Send(http.MethodPost, "/media", photo)
		}
		made := raceRepeats(t, func() (testrig.Response, error) { return post(member, "key") }, func(r testrig.Response) string { return r.Get("id").Str })

		assert.Equal(t, made, member.With("Idempotency-Key", `"key"`).Upload(photo))
		assert.NotEqual(t, made, admin.With("Idempotency-Key", "key").Upload(photo))
		assertStoredWhole(t, member, site.Flags, made, photo)
	})

	t.Run("a resumable upload, whose first bytes are not added twice", func(t *testing.T) {
		keyed, length := member.With("Idempotency-Key", "key"), strconv.Itoa(len(photo))
		creator := keyed.With("Tus-Resumable", "1.0.0", "Upload-Length", length)
		location := func(r testrig.Response) string { return r.Header.Get("Location") }
		upload := path.Base(raceRepeats(t, func() (testrig.Response, error) { return creator.Send(http.MethodPost, "/uploads/", nil) }, location))
		most := len(photo) - 10
		require.Equal(t, http.StatusNoContent, member.Chunk(upload, 0, photo[:most]).Status)

		again := creator.Tus(http.MethodPost, "", photo[:most], "Content-Type", "application/offset+octet-stream")

		assert.Equal(t, []string{upload, strconv.Itoa(most)}, []string{path.Base(location(again)), again.Header.Get("Upload-Offset")}, "%s", again.Body)
		assert.Equal(t, http.StatusConflict, keyed.Tus(http.MethodPost, "", nil, "Upload-Length", "5").Status)
		require.Equal(t, http.StatusNoContent, member.Chunk(upload, most, photo[most:]).Status)
		assertStoredWhole(t, member, site.Flags, upload, photo)
		assert.Equal(t, upload, keyed.Begin(len(photo)))
	})

	t.Run("an invitation, and an account that uses it once", func(t *testing.T) {
		const signUp = `mutation($password: String!, $code: String, $key: String) {
			signUp(input: {handle: "guest", password: $password, invitation: $code, idempotencyKey: $key}) { refreshToken } }`
		site.Restart("--sign-ups", "invite")
		code := raceMutation(t, admin, `mutation { createInvitation(uses: 5, idempotencyKey: "key") { code } }`, nil, "createInvitation.code")

		raceMutation(t, nobody, signUp, vars{"password": testrig.Password, "code": code, "key": "key"}, "signUp.refreshToken")

		assert.Equal(t, "UNAUTHENTICATED", nobody.Refused(signUp, vars{"password": "a wrong password", "code": code, "key": "key"}))
		assert.Equal(t, "CONFLICT handle", nobody.Refused(signUp, vars{"password": testrig.Password, "code": code, "key": "another"}))
		assert.Equal(t, "[1]", admin.Do(`{ invitations { edges { node { used } } } }`).Get("invitations.edges.#.node.used").Raw)
	})

	t.Run("but an expired upload frees its key", func(t *testing.T) {
		first := member.With("Idempotency-Key", "abandoned").Begin(100)
		site.Advance(resumable.Lifetime + time.Minute)
		assert.NotEqual(t, first, site.SignIn("member", testrig.Password).With("Idempotency-Key", "abandoned").Begin(100))
	})
}
