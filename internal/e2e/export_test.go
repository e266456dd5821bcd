package e2e

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"tidings/internal/contract"
	"tidings/internal/testrig"
)

const exportAccount = `mutation($password: String!) { exportAccount(proof: {password: $password}) { url expiresAt } }`

func exportLink(c *testrig.Client) string {
	return c.Do(exportAccount, vars{"password": testrig.Password}).Get("exportAccount.url").Str
}

func TestAnArchiveHoldsAnAccountsDataAndNoOnesElse(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	owner := signUpWithEmail(site, "owner", "owner@example.org")
	friend, fan, foe, rival := site.SignUp("friend"), site.SignUp("fan"), site.SignUp("foe"), site.SignUp("rival")
	owner.Follow(friend)
	fan.Follow(owner)
	rival.Follow(owner)
	rival.Do(testrig.ToAccount("block", owner.ID))
	owner.Do(testrig.ToAccount("block", foe.ID))
	const text = "=1+1 \"../é\" <b>\n東京"
	photo := markedPhoto(t, "where it was taken")
	upload := owner.Upload(photo)
	owner.Do(`mutation($id: ID!, $alt: String) { updateMedia(input: {id: $id, altText: $alt}) { media { id } } }`, vars{"id": upload, "alt": text})
	for i := range 101 { // More than a page.
		owner.Post(fmt.Sprint("post ", i))
	}
	liked, unliked := friend.Post("the words of another"), friend.Post("the words of another")
	owner.Delete(owner.Post("regretted"))
	post := owner.Post(text, vars{"mediaIds": []string{upload}, "visibility": "FOLLOWERS", "replyToId": liked})
	for _, act := range [][2]string{{"like", liked}, {"repost", unliked}, {"like", unliked}, {"unlike", unliked}} {
		owner.Do(testrig.ToPost(act[0], act[1]))
	}
	const report = `mutation($id: ID!, $comment: String) { reportPost(postId: $id, reason: SPAM, comment: $comment) { __typename } }`
	owner.Do(report, vars{"id": liked, "comment": "my complaint"})
	fan.Do(report, vars{"id": post, "comment": "the words of another"})
	site.Settle()

	response := site.Anonymous().Fetch(http.MethodGet, exportLink(owner), nil)

	require.Equal(t, http.StatusOK, response.Status, "%s", response.Body)
	assert.Equal(t, "no-store", response.Header.Get("Cache-Control"))
	archive := contract.Must(zip.NewReader(bytes.NewReader(response.Body), int64(len(response.Body))))(t)
	read := func(name string) []byte { return contract.Must(fs.ReadFile(archive, name))(t) }
	get := func(name, path string) gjson.Result { return gjson.GetBytes(read(name), path) }
	for _, file := range archive.File {
		content := string(read(file.Name))
		assert.True(t, !strings.HasSuffix(file.Name, ".json") || gjson.Valid(content), file.Name)
		assert.True(t, file.Name == "README.txt" || strings.Contains(string(read("README.txt")), strings.Split(file.Name, "/")[0]), file.Name)
		for _, barred := range []string{"the words of another", "regretted", "rival", rival.ID, "argon2", "sealed:", "Hash", owner.RefreshToken} {
			assert.NotContains(t, content, barred, file.Name)
		}
	}
	assert.EqualValues(t, 1, get("manifest.json", "format").Int())
	assert.JSONEq(t, `{"sessions.json": 2, "mqtt-sessions.json": 0, "posts.json": 102, "likes.json": 1, "reposts.json": 1, "following.json": 1, "followers.json": 1,
		"blocks.json": 1, "notifications.json": 1, "notification-preferences.json": 9, "reports.json": 1, "media/": 1, "votes.json": 0, "reactions.json": 0, "bookmarks.json": 0,
		"pins.json": 0, "for-you.json": 0, "read-markers.json": 0, "requests.json": 0, "sent-requests.json": 0, "mutes.json": 0, "muted-words.json": 0,
		"followed-tags.json": 0, "dismissed-suggestions.json": 0, "lists.json": 0, "push-devices.json": 0, "pushes.json": 0}`, get("manifest.json", "records").Raw)
	for _, want := range []struct{ file, path, value string }{
		{"profile.json", "handle", "owner"}, {"profile.json", "email", "owner@example.org"}, {"sessions.json", "0.id", sessionOf(owner)},
		{"posts.json", "0.text", text}, {"posts.json", "0.visibility", "FOLLOWERS"}, {"posts.json", "0.replyToId", liked},
		{"posts.json", "0.mediaIds.0", upload}, {"posts.json", "101.text", "post 0"},
		{"likes.json", "0.postId", liked}, {"reposts.json", "0.postId", unliked},
		{"following.json", "0.handle", "friend"}, {"followers.json", "0.handle", "fan"}, {"blocks.json", "0.handle", "foe"},
		{"notifications.json", "0.actors.0.handle", "fan"}, {"reports.json", "0.comment", "my complaint"},
		{"media/" + upload + ".json", "altText", text},
	} {
		assert.Equal(t, want.value, get(want.file, want.path).Str, want.file)
	}
	assert.Equal(t, photo, read(get("media/"+upload+".json", "file").Str))
}

func TestAnExportLinkLapses(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	owner, other, visitor := site.SignUp("owner"), site.SignUp("other"), site.Anonymous()
	status := func(link string) int { return visitor.Fetch(http.MethodGet, link, nil).Status }
	assert.Equal(t, "UNAUTHENTICATED", visitor.Refused(exportAccount, vars{"password": testrig.Password}))
	assert.Equal(t, "BAD_USER_INPUT password", owner.Refused(exportAccount, vars{"password": "a wrong password"}))

	link := exportLink(owner)
	assert.Equal(t, http.StatusOK, status(link))
	for _, altered := range []string{link[:len(link)-1], strings.NewReplacer(owner.ID, other.ID, sessionOf(owner), sessionOf(other)).Replace(link), "/account/export"} {
		assert.Equal(t, http.StatusNotFound, status(altered))
	}
	assert.Equal(t, http.StatusOK, status(link), "a download can be tried again")
	site.SignIn("owner", testrig.Password).Do(`mutation { revokeOtherSessions { sessionId } }`)
	assert.Equal(t, http.StatusNotFound, status(link))

	link = exportLink(other)
	site.Advance(10 * time.Minute)
	assert.Equal(t, http.StatusNotFound, status(link))
}

func TestADownloadRunsAloneAndIsNoArchiveIfBrokenOff(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	owner := site.SignUp("owner")
	owner.Upload(append(testrig.Photo(t, 64, 48), noise(16<<20)...)) // More than the sockets can hold.
	link := exportLink(owner)
	response, err := http.Get(link) //nolint:gosec // It is the test's own site.
	require.NoError(t, err)
	defer response.Body.Close()
	require.Equal(t, http.StatusOK, response.StatusCode)

	assert.Equal(t, http.StatusTooManyRequests, owner.Fetch(http.MethodGet, link, nil).Status)
	owner.Do(`mutation { signOut { sessionId } }`)

	body, err := io.ReadAll(response.Body)
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
	_, err = zip.NewReader(bytes.NewReader(body), int64(len(body)))
	assert.ErrorIs(t, err, zip.ErrFormat)
}

func noise(size int) []byte {
	random := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(random)
	return random
}
