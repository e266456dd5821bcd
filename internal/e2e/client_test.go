package e2e

import (
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"
	"github.com/stretchr/testify/assert"

	"tidings/internal/contract"
	"tidings/internal/control"
	"tidings/internal/testrig"
	"tidings/internal/testrig/browser"
)

const (
	clientMarkup = `<img src=x onerror="alert(1)"> & <b>bold</b>`
	// clientPosts is a script for the text of each post on the page, from the top.
	clientPosts = `[...document.querySelectorAll("article > div > .text")].map((p) => p.textContent)`
	// clientFits is a script for whether nothing sticks out sideways.
	clientFits = `document.documentElement.scrollWidth <= innerWidth`
)

// openClient opens the reference client, and fails the test if it writes an error to the console.
func openClient(t *testing.T, url string, width, height int64, requestsMayFail bool) *browser.Tab {
	tab := browser.Start(t)
	complaints := tab.Complaints(requestsMayFail)
	t.Cleanup(func() { assert.Empty(t, complaints()) })
	tab.Resize(width, height)
	tab.Open(url)
	return tab
}

func signInToClient(tab *browser.Tab, handle string) {
	tab.Click("Sign in")
	tab.Type("Handle or email", handle)
	tab.Type("Password", testrig.Password)
	tab.Enter()
}

func TestTheClientOnAPhone(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author := site.SignUp("author")
	author.Do(`mutation($name: String) { updateProfile(input: {displayName: $name, bio: $name}) { user { id } } }`, vars{"name": clientMarkup})
	const arabic, japanese = "تغرب الشمس خلف التلال", "👍🏽 東京の夕日 #夕日"
	long := strings.Repeat("unbroken", 60)
	for _, text := range []string{long, clientMarkup, arabic} {
		author.Post(text)
	}
	sunset := author.Post(japanese, vars{"language": "ja"})
	site.Settle()

	t.Log("a visitor reads public posts, each in its own direction, and markup is text")
	tab := openClient(t, site.URL, 360, 740, false)
	tab.Sees(japanese, arabic, clientMarkup)
	assert.NotContains(t, tab.Text(), "demo account")
	assert.Equal(t, "ltr ja,rtl ,ltr ,ltr ", tab.Evaluate(`[...document.querySelectorAll(".text")].map((p) => getComputedStyle(p).direction + " " + p.lang).join()`))
	assert.Equal(t, "0", tab.Evaluate(`String(document.querySelectorAll("main img, main b").length)`))
	tab.Until(clientFits)

	t.Log("a refused sign-up says why, and keeps what was typed")
	tab.Click("Sign up")
	tab.Type("Handle", "author")
	tab.Type("Password", testrig.Password)
	tab.Click("Create account")
	tab.Until(`document.querySelector("[role=alert]").innerText.includes("taken")`)
	tab.Type("Handle", " reader ")
	tab.Click("Create account")
	tab.Sees("Nothing here yet")
	reader := site.SignIn("reader", testrig.Password)

	t.Log("search highlights a match, and finds tags and people")
	tab.Click("Search")
	tab.Sees("Trending", "#夕日")
	tab.Type("Search", "夕日")
	tab.Sees("Hashtags")
	tab.Until(`[...document.querySelectorAll("mark")].map((m) => m.textContent).join() === "夕日,夕日"`)
	tab.Type("Search", "@auth")
	tab.Click("Follow @author")
	tab.Sees("Following")
	tab.Click(clientMarkup)
	tab.Sees("Followers 1", arabic)
	tab.Until(clientFits)

	t.Log("the follow fills the home feed, and a thread is live")
	tab.Click("Home")
	tab.Sees(japanese)
	tab.Click("Like")
	tab.Until(`document.querySelector(".like").ariaPressed === "true"`)
	tab.Click("Replies")
	tab.Type("Write a reply", clientMarkup+" きれい")
	tab.Click("Reply")
	tab.Until(clientPosts + `.length === 2`)
	thread := reader.Do(`query($id: ID!) { post(id: $id) { viewerLiked replies { edges { node { id text } } } } }`, vars{"id": sunset}).Get("post")
	assert.True(t, thread.Get("viewerLiked").Bool())
	assert.Equal(t, clientMarkup+" きれい", thread.Get("replies.edges.0.node.text").Str)
	author.Post("a live reply", vars{"replyToId": sunset})
	tab.Sees("a live reply")

	t.Log("a notification is counted as it comes, and read when it is shown")
	author.Do(testrig.ToPost("like", thread.Get("replies.edges.0.node.id").Str))
	tab.Until(`document.querySelector(".badge").textContent === "1 unread"`)
	tab.Click("Notifications")
	tab.Sees(clientMarkup + " liked your post")
	tab.Until(`document.querySelector(".badge").textContent === ""`)
	assert.Zero(t, reader.Do(`{ notifications { unreadCount } }`).Get("notifications.unreadCount").Int())

	t.Log("the ranked feed gives reasons")
	tab.Click("For you")
	tab.Sees("You follow " + clientMarkup)
	tab.Until(clientFits)

	t.Log("a profile is edited, and a private one answers requests")
	tab.Click("Profile")
	tab.Click("Edit profile")
	tab.Type("Bio", arabic)
	tab.Click("Approve each follower")
	tab.Click("Save")
	tab.Sees("Private", arabic)
	tab.Click("Notifications")
	author.Follow(reader)
	tab.Click("Accept")
	tab.Sees(clientMarkup + " followed you")

	t.Log("signing out ends the session, and leaves nothing of the account's on the device")
	tab.Click("Profile")
	tab.Click("Sign out")
	tab.Sees("Public posts")
	assert.Equal(t, "0", tab.Evaluate(`String(localStorage.length)`))
	assert.Len(t, reader.Do(`{ sessions { edges { cursor } } }`).Get("sessions.edges").Array(), 1)
}

func TestTheClientOnADesktop(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t, withFFmpeg(t), "--anonymous=persisted")
	author, fan := site.SignUp("author"), site.SignUp("fan")
	fan.Follow(author)
	fan.Post("مرحبا 你好")
	secret := author.Do(`mutation($p: String!) { startTwoFactor(password: $p) { secret } }`, vars{"p": testrig.Password}).Get("startTwoFactor.secret").Str
	recovery := author.Do(`mutation($c: String!) { confirmTwoFactor(code: $c) { codes } }`,
		vars{"c": contract.Must(totp.GenerateCode(secret, time.Now()))(t)}).Get("confirmTwoFactor.codes.0").Str
	site.Settle()

	t.Log("a site that takes only persisted queries shows visitors nothing until the client's are published")
	tab := openClient(t, site.URL, 1280, 800, true)
	tab.Sees("Sign in to see this")
	manifest := site.Anonymous().Fetch(http.MethodGet, "/client/operations.json", nil).Body
	site.Run(control.Task{Partner: &control.Partner{Name: "web", Create: &control.Create{FirstParty: true}}})
	site.Run(control.Task{Partner: &control.Partner{Name: "web", Publish: &control.Publish{Manifest: string(manifest)}}})
	tab.Reload()
	tab.Sees("مرحبا 你好")

	t.Log("signing in takes the second factor")
	signInToClient(tab, "author")
	tab.Type("Code", recovery)
	tab.Enter()
	tab.Sees("Nothing here yet", "Who to follow")
	tab.Click("Dismiss @fan")
	tab.Until(`!document.body.innerText.includes("Who to follow")`)
	assert.Empty(t, author.Do(`{ suggestedUsers { reason } }`).Get("suggestedUsers").Array())

	t.Log("a file that is refused loses nothing")
	tab.Type("Write a post", "A photo")
	tab.Choose("notes.jpg", []byte(strings.Repeat("not a picture ", 99)))
	tab.Click("Post")
	tab.Sees("Not sent. notes.jpg: ")
	tab.Click("Edit")
	tab.Click("Remove notes.jpg")

	t.Log("a photo is sent with its description, after the token has expired")
	site.Advance(time.Hour)
	tab.Choose("photo.jpg", testrig.Photo(t, 800, 400))
	tab.Type("Description of photo.jpg", clientMarkup)
	tab.Click("Post")
	const picture = `document.querySelector("figure img")`
	tab.Until(picture + `.naturalWidth === 720`)
	assert.Equal(t, "A photo|"+clientMarkup, tab.Evaluate(clientPosts+` + "|" + `+picture+`.alt`))

	t.Log("another device gets another rendition, and the meter counts its bytes")
	tab.Click("Basic")
	tab.Until(picture + `.naturalWidth === 360`)
	const metered = `document.querySelector("dl .spent-media dd").innerText`
	tab.Until(metered + ` !== "0 B"`)
	size := len(site.Anonymous().Fetch(http.MethodGet, tab.Evaluate(picture+`.src`), nil).Body)
	amount, unit, _ := strings.Cut(tab.Evaluate(metered), " ")
	counted := contract.Must(strconv.ParseFloat(amount, 64))(t) * map[string]float64{"B": 1, "kB": 1000}[unit]
	assert.InDelta(t, size+300, counted, 50, "browsers count 300 bytes for headers")

	t.Log("a video shows its progress, and plays")
	release := site.Hold("media.transcode")
	tab.Choose("clip.mp4", clip(t, "256x144", 1))
	tab.Click("Post")
	tab.Sees("Processing…")
	tab.Until(`document.querySelector(".unsent progress").checkVisibility()`)
	release()
	tab.Until(`Object.assign(document.querySelector("figure video"), {muted: true}).play()`)
	tab.Until(`document.querySelector("figure video").currentTime > 0`)
	tab.Until(clientFits)

	t.Log("a session that is ended elsewhere signs the page out")
	token := site.Anonymous().Do(`mutation($t: String!) { refreshSession(refreshToken: $t) { accessToken } }`, vars{"t": author.RefreshToken})
	author.With("Authorization", "Bearer "+token.Get("refreshSession.accessToken").Str).Do(`mutation { revokeOtherSessions { sessionId } }`)
	tab.Sees("Public posts")
}
