package e2e

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"
	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"tidings/internal/backup/backuptest"
	"tidings/internal/contract"
	"tidings/internal/control"
	"tidings/internal/stacktest"
	"tidings/internal/testrig"
	"tidings/subgraphs/notifications/push/pushtest"
)

// settlers are the accounts of a site that moves, and what they have made.
type settlers struct {
	admin, author, fan, hermit, guarded *testrig.Client
	phone                               *pushed
	list, root, reply, poll, upload     string
	totp, partner, hookSecret           string
	photo                               []byte
	ahead                               time.Duration // How far the site's clock has been moved on.
}

func actAll(c *testrig.Client, format string, args ...any) {
	for line := range strings.Lines(fmt.Sprintf(format, args...)) {
		c.Do("mutation { " + line + " { __typename } }")
	}
}

func settle(t *testing.T, site *testrig.Site, services *pushtest.Server) settlers {
	s := settlers{
		admin: site.Staff("chief", "admin"), author: signUpWithEmail(site, "author", "author@example.org"),
		fan: site.SignUp("fan"), hermit: site.SignUp("hermit"), guarded: site.SignUp("guarded"), photo: testrig.Photo(t, 64, 48),
	}
	author, fan, hermit, rogue, leaver := s.author, s.fan, s.hermit, site.SignUp("rogue"), site.SignUp("leaver")
	s.phone = &pushed{Client: author, services: services, service: "APNS"}
	s.phone.register(t)
	s.partner = site.Run(control.Task{Partner: &control.Partner{Name: "news", Create: &control.Create{}}})
	site.Run(control.Task{Partner: &control.Partner{Name: "news", Publish: &control.Publish{Manifest: `{"who": "{ user(handle: \"fan\") { handle } }"}`}}})
	site.Run(control.Task{OAuth: &control.OAuth{RotateKeys: &control.RotateKeys{}}})
	s.totp = s.guarded.Do(`mutation($p: String!) { startTwoFactor(password: $p) { secret } }`, vars{"p": testrig.Password}).Get("startTwoFactor.secret").Str
	actAll(s.guarded, `confirmTwoFactor(code: %q)`, contract.Must(totp.GenerateCode(s.totp, time.Now()))(t))

	s.list = author.Do(`mutation { createList(name: "Close", idempotencyKey: "list") { list { id } } }`).Get("createList.list.id").Str
	actAll(hermit, `updateProfile(input: {private: true})`)
	fan.Follow(author, hermit, s.admin)
	author.Follow(fan, hermit)
	rogue.Follow(author)
	actAll(hermit, `acceptFollowRequest(userId: %q)
		block(userId: %q)`, author.ID, s.guarded.ID)
	actAll(author, `updateProfile(input: {displayName: "著者", bio: "Writes", avatarId: %q})
		addToList(listId: %q, userId: %q)
		setDevice(input: {viewportWidth: 390, network: NET_3G, formats: [WEBP]})
		setResumeState(state: "here")
		setNotificationPreference(kind: REPOST, push: false)`, author.Upload(s.photo), s.list, fan.ID)

	s.root = author.Post("Helo #moving @fan", vars{"mediaIds": []string{author.Upload(s.photo)}, "contentWarning": "Boxes", "language": "en", "idempotencyKey": "root"})
	s.poll = author.Post("Where to?", vars{"poll": vars{"options": []string{"north", "south", "east"}, "multiple": true}})
	author.Post("For the list", vars{"visibility": "LIST", "listId": s.list})
	author.Post("For followers", vars{"visibility": "FOLLOWERS", "whoCanReply": "FOLLOWERS"})
	hermit.Post("In private #moving")
	between := leaver.Post("Soon erased", vars{"replyToId": s.root})
	fan.Post("Under an erased reply", vars{"replyToId": between, "quoteId": between})
	s.reply = fan.Post("A reply #moving", vars{"replyToId": s.root})
	regret, spam := author.Post("Regretted", vars{"replyToId": s.reply}), rogue.Post("Spam @author")
	fan.Post("Under a deleted reply", vars{"replyToId": regret})
	s.admin.Post("A quote", vars{"quoteId": s.root})
	author.Delete(regret)
	actAll(author, `editPost(input: {id: %q, text: "Hello #moving @fan", idempotencyKey: "edit"})
		pinPost(postId: %[1]q)
		reportPost(postId: %q, reason: SPAM, comment: "Again", idempotencyKey: "report")`, s.root, spam)
	actAll(fan, `like(postId: %q)
		react(postId: %[1]q, emoji: "🎉")
		react(postId: %[1]q, emoji: "👍")
		bookmark(postId: %[1]q)
		like(postId: %q)
		unlike(postId: %[2]q)
		vote(postId: %[2]q, choices: [0, 2])
		followTag(tag: "moving")
		muteWord(word: "followers", until: "2999-01-01T00:00:00Z")
		mute(userId: %q)
		dismissSuggestion(userId: %q)`, s.root, s.poll, rogue.ID, s.guarded.ID)
	actAll(s.admin, `repost(postId: %q)
		like(postId: %[1]q)
		takeDownPost(postId: %q, reason: SPAM)
		suspendAccount(userId: %q)
		createInvitation(uses: 2, idempotencyKey: "invite")`, s.poll, spam, rogue.ID)
	leaver.Do(deleteAccount, vars{"password": testrig.Password})
	site.Settle()
	testrig.Until(t, "the account is erased", func() bool {
		site.Advance(time.Minute)
		s.ahead += time.Minute
		left := "SELECT id FROM users WHERE standing = 'closing' UNION ALL SELECT account_id FROM erasures"
		return len(sqliteColumn(t, filepath.Join(settingsOf(t, site.Flags).Data, "users.db"), left)) == 0
	})
	s.upload = fan.Begin(len(s.photo))
	fan.Chunk(s.upload, 0, s.photo[:100])
	site.Settle()
	actAll(fan, `markNotificationsRead
		markFeedRead(cursor: %q)`, fan.Do(`{ homeFeed(first: 2) { pageInfo { endCursor } } }`).Get("homeFeed.pageInfo.endCursor").Str)
	s.admin.Do(`{ forYouFeed { edges { cursor } } }`)
	s.hookSecret = gjson.Get(site.Run(control.Task{Partner: &control.Partner{
		Name: "news", Webhook: &control.Webhook{Set: &control.WebhookChange{URL: services.Hook("news")}},
	}}), "secret").Str
	testrig.Until(t, "the pushes have gone", func() bool {
		return !slices.ContainsFunc(s.phone.records(), func(r gjson.Result) bool { return r.Get("state").Str == "PENDING" })
	})
	return s
}

const (
	accountsSeen = `{ edges { cursor node { id } } }`
	postSeen     = `{ id text contentWarning language visibility whoCanReply takenDown editedAt pinned hashtags mentions { id } list { id }
		history { text contentWarning language createdAt } media { id altText width blurHash renditions { byteSize mimeType } }
		poll { endsAt multiple viewerChoices voterCount options { text voteCount } } replyTo { id } quote { id } ancestors { id }
		likeCount repostCount replyCount viewerLiked viewerReposted viewerBookmarked reactions { emoji count viewerReacted }
		likedBy ` + accountsSeen + ` replies ` + accountsSeen + ` descendants ` + accountsSeen + ` }`
	feedSeen = `{ readCursor edges { cursor node { id sortKey repostedBy { id } post { id } } } }`
)

// views returns what each viewer is told, by the viewer and the query. Errors count too.
func (s *settlers) views(t *testing.T, site *testrig.Site) map[string]string {
	queries := []string{
		`me { id email emailVerified role twoFactorEnabled }`, `homeFeed ` + feedSeen, `publicFeed ` + feedSeen, `tagFeed(tag: "moving") ` + feedSeen,
		`listFeed(listId: "` + s.list + `") ` + feedSeen, `lists { edges { node { name memberCount members ` + accountsSeen + ` } } }`,
		`bookmarks ` + accountsSeen, `blockedUsers ` + accountsSeen, `mutedUsers ` + accountsSeen, `dismissedSuggestions ` + accountsSeen,
		`followRequests ` + accountsSeen + ` sentFollowRequests ` + accountsSeen, `followedTags mutedWords { word until }`,
		`notifications { unreadCount edges { cursor node { id kind read updatedAt actorCount actors { id } post { id } } } } notificationPreferences { kind inbox push }`,
		`sessions { edges { node { id name refreshedAt resumeState device { viewportWidth network formats } } } }`,
		`pushRegistration { service createdAt } pushDeliveries { id state attempts }`,
		`searchPosts(query: "reply") ` + accountsSeen + ` searchUsers(query: "著者") ` + accountsSeen,
		`reports { edges { node { id comment reason status post { text takenDown } } } } invitations { edges { node { id uses used expiresAt } } }
			auditLog { edges { node { id action actorId accountId postId reason role } } }`,
	}
	for _, handle := range []string{"author", "fan", "hermit", "chief", "rogue", "leaver"} {
		queries = append(queries, `user(handle: "`+handle+`") { id displayName bio private avatar { id } followerCount followingCount viewerFollows viewerRequested viewerMutes
			followers `+accountsSeen+` following `+accountsSeen+` pinnedPosts { id } posts(first: 5) { edges { cursor node `+postSeen+` } } }`)
	}
	views := map[string]string{}
	answered := map[string]bool{}
	for _, viewer := range []*testrig.Client{s.admin, s.author, s.fan, s.hermit, site.Anonymous()} {
		for _, query := range queries {
			response := viewer.At(site.Endpoint).Try("{" + query + "}")
			codes := testrig.Strings(response.Get("errors.#.extensions.code"))
			views[viewer.Handle+" "+query], answered[query] = fmt.Sprint(response.Get("data"), codes), answered[query] || len(codes) == 0
		}
	}
	for query, ok := range answered {
		require.True(t, ok, "%s\n%s", query, s.admin.At(site.Endpoint).Try("{"+query+"}").Body)
	}
	for i, url := range site.Anonymous().Do(`query($id: ID!) { post(id: $id) { media { renditions { url } } } }`, vars{"id": s.root}).Get("post.media.0.renditions.#.url").Array() {
		rendition := site.Anonymous().Fetch(http.MethodGet, url.Str, nil)
		require.Equal(t, http.StatusOK, rendition.Status)
		views[fmt.Sprint("rendition ", i)] = fmt.Sprintf("%x", sha256.Sum256(rendition.Body))
	}
	views["keys"] = string(site.Anonymous().Fetch(http.MethodGet, site.Anonymous().Fetch(http.MethodGet, "/.well-known/openid-configuration", nil).Get("jwks_uri").Str, nil).Body)
	views["partners"] = site.Run(control.Task{Partner: &control.Partner{List: &control.Listing{JSON: true}}})
	return views
}

// trends moves the clock past the life of a process's last count.
func (s *settlers) trends(site *testrig.Site) string {
	site.Advance(5 * time.Second)
	s.ahead += 5 * time.Second
	return s.admin.At(site.Endpoint).Do(`{ trendingTags { name accountCount } trendingPosts { post { id } accountCount } }`).Raw
}

// storedRows returns every column of every row, so that one which backups overlook shows. It passes over what a restore makes afresh.
func storedRows(t *testing.T, stores []string) (rows []string) {
	afresh := map[string][]string{
		"feed.db": {"counts", "rankings", "unpushed", "changes", "change_log"}, "social.db": {"rankings", "round", "chunks"},
		"notifications.db": {"change_log", "heads", "changes", "listener_leases", "listeners"},
	}
	for _, file := range sqliteFiles(t, stores) {
		name := filepath.Base(file)
		for _, table := range sqliteColumn(t, file, ownTables) {
			if name != "search.db" && name != "queue.db" && table != "outbox" && !slices.Contains(afresh[name], table) {
				columns := strings.Join(sqliteColumn(t, file, "SELECT name FROM pragma_table_info('"+table+"')"), ", ")
				rows = append(rows, sqliteColumn(t, file, "SELECT '"+table+"' || json_array("+columns+") FROM "+table)...)
			}
		}
	}
	slices.Sort(rows)
	return slices.DeleteFunc(rows, func(row string) bool { return strings.HasPrefix(row, `markers["site"`) })
}

// settledContents leaves out the queue, to which a restore adds.
func settledContents(t *testing.T, archive []byte) []string {
	return slices.DeleteFunc(backuptest.Contents(t, backuptest.Unpack(t, archive)), func(line string) bool { return strings.HasPrefix(line, "queued-events") })
}

func TestASiteMovesToOtherStoresAndBack(t *testing.T) {
	t.Parallel()
	services := pushtest.Start(t)
	flags := append(slices.Clone(services.Flags), "--auth-token-lifetime=100h")
	site := testrig.StartOn(t, embeddedStores(t), flags...)
	s := settle(t, site, services)
	want, trends, liveCursor := s.views(t, site), s.trends(site), s.fan.LiveCursor()
	require.Contains(t, trends, s.poll, "only reactions make it a trend")
	move := func(to []string) {
		archive := backUp(t, site.Flags, unreported)
		site.Stop()
		restoreWithSecrets(t, archive, site.Flags, to)
		if stacktest.Enabled() {
			assert.Equal(t, settledContents(t, archive), settledContents(t, backUp(t, to, unreported)))
		} else {
			assert.Equal(t, storedRows(t, site.Flags), storedRows(t, to))
		}
		site = testrig.StartOn(t, to, flags...)
		site.Advance(s.ahead)
		site.Settle()
		testrig.Until(t, "search has caught up", func() bool { return len(searchAll(s.fan.At(site.Endpoint), "reply")) == 3 })
		for query, got := range s.views(t, site) {
			assert.Equal(t, want[query], got, query)
		}
	}
	for round, to := range [][]string{testrig.Stores(t), embeddedStores(t)} {
		if move(to); round == 0 {
			testrig.Until(t, "the trends are "+trends, func() bool { return s.trends(site) == trends })
		}
		s.carryOn(t, site, services, round, liveCursor)
		want, liveCursor = s.views(t, site), s.fan.At(site.Endpoint).LiveCursor()
	}

	t.Log("An upload that was under way ends, and a second factor still guards its account.")
	assert.Equal(t, http.StatusNoContent, s.fan.At(site.Endpoint).Chunk(s.upload, 100, s.photo[100:]).Status)
	const signIn = `mutation($input: SignInInput!) { signIn(input: $input) { accessToken } }`
	input := vars{"login": "guarded", "password": testrig.Password}
	assert.Empty(t, site.Anonymous().Do(signIn, vars{"input": input}).Get("signIn.accessToken").Str)
	site.Advance(time.Minute)
	input["code"] = contract.Must(totp.GenerateCode(s.totp, time.Now().Add(s.ahead+time.Minute)))(t)
	assert.NotEmpty(t, site.Anonymous().Do(signIn, vars{"input": input}).Get("signIn.accessToken").Str)
	assert.Equal(t, "fan", site.Partner(s.partner).Request(byID("who")).Get("data.user.handle").Str)
}

// carryOn uses a site that has just moved.
func (s *settlers) carryOn(t *testing.T, site *testrig.Site, services *pushtest.Server, round int, liveCursor string) {
	author, fan := s.author.At(site.Endpoint), s.fan.At(site.Endpoint)
	assert.Equal(t, s.author.ID, site.SignIn("Author@example.org", testrig.Password).ID)
	s.fan = refreshed(site, fan)

	t.Log("A repeated request makes nothing new.")
	assert.Equal(t, s.root, author.Post("Again", vars{"idempotencyKey": "root"}))
	assert.Equal(t, s.list, author.Do(`mutation { createList(name: "Again", idempotencyKey: "list") { list { id } } }`).Get("createList.list.id").Str)
	assert.Equal(t, "Hello #moving @fan", author.Do(`mutation($id: ID!) { editPost(input: {id: $id, text: "Again", idempotencyKey: "edit"}) { post { text } } }`,
		vars{"id": s.root}).Get("editPost.post.text").Str)

	t.Log("An old stream is told of a gap, and then of a new post, which also reaches the webhook.")
	stream := fan.Listen(liveCursor, "kind item { post { id } }")
	assert.Equal(t, "GAP", stream.Next().Get("kind").Str)
	hooks, pushes := len(services.Requests("news")), len(s.phone.requests())
	post := author.Post("After the move")
	assert.Equal(t, post, stream.Next().Get("item.post.id").Str)
	stream.Drop()
	fan.Do(testrig.ToPost("like", post))
	testrig.Until(t, "the webhook and the push arrive", func() bool { return len(services.Requests("news")) > hooks && len(s.phone.requests()) > pushes })
	hook := services.Requests("news")[hooks]
	assert.NoError(t, contract.Must(standard.NewWebhook(s.hookSecret))(t).VerifyIgnoringTimestamp(hook.Payload, hook.Header))

	t.Log("Versions carry on, so undoing and redoing what was done before the move changes the inbox.")
	told := func() (kinds []string) {
		site.Settle()
		for _, n := range author.FeedOf("notifications(", 100, "kind post { id }") {
			if n.Get("post.id").Str == s.root || n.Get("kind").Str == "FOLLOW" {
				kinds = append(kinds, n.Get("kind").Str)
			}
		}
		return kinds
	}
	if round == 0 {
		actAll(fan, "unlike(postId: %q)\nunfollow(userId: %q)\nunreact(postId: %[1]q, emoji: \"👍\")", s.root, author.ID)
		assert.ElementsMatch(t, []string{"REACTION"}, told())
		fan.Follow(author)
	} else {
		actAll(fan, "like(postId: %q)\nunreact(postId: %[1]q, emoji: \"🎉\")", s.root)
		assert.ElementsMatch(t, []string{"LIKE", "FOLLOW"}, told())
	}
	site.Settle()
	s.phone.Client = author
	testrig.Until(t, "the pushes and the webhooks have gone", func() bool { return !strings.Contains(site.Run(control.Task{QueueStatus: true}), "deliveries") })
}
