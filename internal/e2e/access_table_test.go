package e2e

// The outcomes other than an error's code.
const (
	ok    = "ok"   // Answered, with nothing that the owner keeps from the public.
	sees  = "sees" // Answered, with some of that.
	who   = "UNAUTHENTICATED"
	no    = "FORBIDDEN"
	none  = "NOT_FOUND"
	bad   = "BAD_USER_INPUT"
	state = "CONFLICT"
)

// outcomes are those of: anonymous, stranger, blocked, follower, owner, partner, moderator.
type outcomes [7]string

type accessRow struct {
	operation string
	want      outcomes
}

// accessTable has a row for every root field. The rows run in order, on the world of newAccessWorld,
// whose things they name in capitals. CALLER is the caller's own name.
func accessTable() []accessRow {
	var (
		anyone      = outcomes{ok, ok, ok, ok, ok, ok, ok}
		audience    = outcomes{ok, ok, ok, sees, sees, ok, ok}
		ownerOnly   = outcomes{ok, ok, ok, ok, sees, ok, ok}
		accounts    = outcomes{who, ok, ok, ok, ok, no, ok}
		ownData     = outcomes{who, ok, ok, ok, sees, no, ok}
		readersOnly = outcomes{who, none, none, ok, ok, no, none}
		authorOnly  = outcomes{who, none, none, no, ok, no, none}
		listOwner   = outcomes{who, none, none, none, ok, no, none}
		staff       = outcomes{who, no, no, no, no, no, ok}
		admins      = outcomes{who, no, no, no, no, no, no}
	)
	allBut := func(outcome string) outcomes {
		return outcomes{outcome, outcome, outcome, outcome, outcome, no, outcome}
	}
	signedIn := func(outcome string) outcomes { return outcomes{who, outcome, outcome, outcome, outcome, no, outcome} }
	return []accessRow{
		{`{ node(id: POST) { ... on Post { text } } }`, audience},
		{`{ node(id: PHOTO) { ... on Media { altText } } }`, audience},
		{`{ node(id: OWNER) { ... on User { email } } }`, ownerOnly},
		{`{ node(id: NOTICE) { ... on Notification { post { text } } } }`, ownerOnly},
		{`{ post(id: POST) { text } }`, audience},
		{`{ media(id: PHOTO) { altText } }`, audience},
		{`{ user(handle: "owner") { posts { edges { node { text } } } } }`, audience},
		{`{ user(handle: "owner") { email } }`, ownerOnly},
		{`{ me { email } }`, ownerOnly},
		{`{ searchPosts(query: "words") { edges { node { text } } } }`, audience},
		{`{ searchTags(query: "tag") { name } }`, anyone},
		{`{ trendingTags { name } }`, anyone},
		{`{ trendingPosts { post { text } } }`, anyone},
		{`{ searchUsers(query: "owner") { edges { node { email } } } }`, ownerOnly},
		{`{ suggestedUsers { user { email } } }`, anyone},
		{`{ signUps { mode } }`, anyone},
		{`{ session { resumeState } }`, ownerOnly},
		{`{ sessions { edges { node { resumeState } } } }`, ownData},
		{`{ blockedUsers { edges { node { bio } } } }`, outcomes{who, ok, ok, ok, sees, no, ok}},
		{`{ notifications { edges { node { post { text } } } } }`, ownData},
		{`{ homeFeed { edges { node { post { text } } } } }`, outcomes{who, ok, ok, sees, sees, no, ok}},
		{`{ forYouFeed { edges { node { post { text } } } } }`, accounts},
		{`{ listFeed(listId: LIST) { edges { node { post { text } } } } }`, ownData},
		{`{ profileFeed(userId: OWNER) { edges { node { post { text } } } } }`, audience},
		{`{ tagFeed(tag: "tag") { edges { node { post { text } } } } }`, anyone},
		{`{ publicFeed { edges { node { post { text } } } } }`, anyone},
		{`{ bookmarks { edges { node { text } } } }`, ownData},
		{`{ lists { edges { node { name } } } }`, ownData},
		{`{ list(id: LIST) { name } }`, ownData},
		{`{ followRequests { edges { cursor } } }`, accounts},
		{`{ sentFollowRequests { edges { node { bio } } } }`, ownData},
		{`{ mutedUsers { edges { node { bio } } } }`, ownData},
		{`{ dismissedSuggestions { edges { node { bio } } } }`, ownData},
		{`{ mutedWords { word } }`, ownData},
		{`{ followedTags }`, ownData},
		{`{ exportAccounts(kind: BLOCKS) }`, ownData},
		{`subscription { homeFeedEvents(after: CURSOR) { item { post { text } } } }`, outcomes{who, ok, ok, sees, sees, no, ok}},
		{`subscription { listFeedEvents(listId: LIST, after: CURSOR) { item { post { text } } } }`, outcomes{who, none, none, none, sees, no, none}},
		{`subscription { tagFeedEvents(tag: "tag", after: CURSOR) { item { post { text } } } }`, anyone},
		{`subscription { postEvents(id: POST) { post { text } } }`, outcomes{none, none, none, sees, sees, none, none}},
		{`subscription { notificationEvents(after: INBOX) { kind notification { post { text } } } }`, ownData},
		{`{ pushServices { available } }`, anyone},
		{`{ pushRegistration { service } }`, accounts},
		{`{ pushDeliveries { id } }`, accounts},
		{`{ notificationPreferences { kind } }`, accounts},
		{`subscription { mediaProgress(id: PHOTO) { altText } }`, outcomes{none, none, none, sees, sees, none, none}},
		{`{ reports { edges { node { post { text } } } } }`, outcomes{who, no, no, no, no, no, sees}},
		{`{ report(id: REPORT) { post { text } } }`, outcomes{who, no, no, no, no, no, sees}},
		{`{ auditLog { edges { cursor } } }`, staff},
		{`{ invitations { edges { cursor } } }`, admins},

		{`mutation { createPost(input: {text: "a", replyToId: POST}) { __typename } }`, readersOnly},
		{`mutation { createPost(input: {text: "a", mediaIds: [LOOSE]}) { __typename } }`, outcomes{who, none, none, none, ok, no, none}},
		{`mutation { like(postId: POST) { __typename } }`, readersOnly},
		{`mutation { unlike(postId: POST) { __typename } }`, readersOnly},
		{`mutation { repost(postId: POST) { __typename } }`, outcomes{who, none, none, no, no, no, none}},
		{`mutation { undoRepost(postId: POST) { __typename } }`, readersOnly},
		{`mutation { react(postId: POST, emoji: "🌊") { __typename } }`, readersOnly},
		{`mutation { unreact(postId: POST, emoji: "🌊") { __typename } }`, readersOnly},
		{`mutation { bookmark(postId: POST) { __typename } }`, readersOnly},
		{`mutation { unbookmark(postId: POST) { __typename } }`, readersOnly},
		{`mutation { vote(postId: BALLOT, choices: [0]) { __typename } }`, readersOnly},
		{`mutation { pinPost(postId: POST) { __typename } }`, authorOnly},
		{`mutation { unpinPost(postId: POST) { __typename } }`, readersOnly},
		{`mutation { editPost(input: {id: POST, language: "en"}) { __typename } }`, authorOnly},
		{`mutation { markFeedRead(cursor: EDGE, listId: LIST) { __typename } }`, listOwner},
		{`mutation { createList(name: "a") { __typename } }`, accounts},
		{`mutation { renameList(id: LIST, name: "b") { __typename } }`, listOwner},
		{`mutation { addToList(listId: LIST, userId: HERALD) { __typename } }`, listOwner},
		{`mutation { removeFromList(listId: LIST, userId: HERALD) { __typename } }`, listOwner},
		{`mutation { deleteList(id: LIST) { __typename } }`, accounts},
		{`mutation { updateMedia(input: {id: PHOTO}) { __typename } }`, outcomes{who, none, none, no, ok, no, none}},
		{`mutation { updateProfile(input: {avatarId: PHOTO}) { __typename } }`, outcomes{who, none, none, none, ok, no, none}},
		{`mutation { markNotificationsRead { __typename } }`, accounts},
		{`mutation { setNotificationPreference(kind: LIKE, push: false) { __typename } }`, accounts},
		{`mutation { registerPush(input: {service: FCM, token: "t"}) { __typename } }`, signedIn(bad)},
		{`mutation { unregisterPush { __typename } }`, accounts},
		{`mutation { acknowledgePush(id: "dlv_1") { __typename } }`, signedIn(none)},
		{`mutation { setDevice(input: {}) { __typename } }`, accounts},
		{`mutation { setResumeState(state: "") { __typename } }`, accounts},

		{`mutation { reportPost(postId: POST, reason: SPAM) { __typename } }`, outcomes{who, none, none, ok, bad, no, none}},
		{`mutation { reportAccount(userId: OWNER, reason: SPAM) { __typename } }`, outcomes{who, ok, none, ok, bad, no, ok}},
		{`mutation { takeDownPost(postId: POST) { __typename } }`, staff},
		{`mutation { restorePost(postId: POST) { __typename } }`, staff},
		{`mutation { resolveReport(reportId: REPORT) { __typename } }`, staff},
		{`mutation { dismissReport(reportId: COMPLAINT) { __typename } }`, staff},
		{`mutation { suspendAccount(userId: HERALD) { __typename } }`, staff},
		{`mutation { restoreAccount(userId: HERALD) { __typename } }`, staff},
		{`mutation { setRole(userId: HERALD, role: MODERATOR) { __typename } }`, admins},
		{`mutation { createInvitation { __typename } }`, admins},
		{`mutation { revokeInvitation(invitationId: "inv_1") { __typename } }`, admins},

		{`mutation { deletePost(id: POST) { __typename } }`, authorOnly},
		{`mutation { follow(userId: OWNER) { __typename } }`, outcomes{who, ok, none, ok, bad, no, ok}},
		{`mutation { mute(userId: OWNER) { __typename } }`, outcomes{who, ok, none, ok, bad, no, ok}},
		{`mutation { unmute(userId: HERALD) { __typename } }`, accounts},
		{`mutation { dismissSuggestion(userId: OWNER) { __typename } }`, outcomes{who, ok, none, ok, bad, no, ok}},
		{`mutation { restoreSuggestion(userId: HERALD) { __typename } }`, accounts},
		{`mutation { acceptFollowRequest(userId: HERALD) { __typename } }`, signedIn(none)},
		{`mutation { rejectFollowRequest(userId: HERALD) { __typename } }`, accounts},
		{`mutation { removeFollower(userId: HERALD) { __typename } }`, accounts},
		{`mutation { followTag(tag: "a") { __typename } }`, accounts},
		{`mutation { unfollowTag(tag: "a") { __typename } }`, accounts},
		{`mutation { muteWord(word: "a") { __typename } }`, accounts},
		{`mutation { unmuteWord(word: "a") { __typename } }`, accounts},
		{`mutation { importAccounts(kind: MUTES, csv: "herald") { __typename } }`, accounts},
		{`mutation { unfollow(userId: HERALD) { __typename } }`, accounts},
		{`mutation { block(userId: HERALD) { __typename } }`, accounts},
		{`mutation { unblock(userId: HERALD) { __typename } }`, accounts},

		{`mutation { signUp(input: {handle: "new_CALLER", password: PASSWORD}) { __typename } }`, allBut(ok)},
		{`mutation { signIn(input: {login: "owner", password: "a guess"}) { __typename } }`, allBut(who)},
		{`mutation { refreshSession(refreshToken: SESSION) { __typename } }`, allBut(who)},
		{`mutation { requestPasswordReset(login: "owner") }`, allBut(ok)},
		{`mutation { resetPassword(token: OWNER, newPassword: PASSWORD) }`, allBut(bad)},
		{`mutation { verifyEmail(token: OWNER) }`, allBut(bad)},
		{`mutation { changeEmail(email: "", proof: {password: PASSWORD}) { __typename } }`, accounts},
		{`mutation { requestEmailVerification }`, signedIn(state)},
		{`mutation { startTwoFactor(password: PASSWORD) { __typename } }`, accounts},
		{`mutation { confirmTwoFactor(code: "") { __typename } }`, signedIn(bad)},
		{`mutation { renewRecoveryCodes(proof: {password: "a guess"}) { __typename } }`, signedIn(bad)},
		{`mutation { removeTwoFactor(proof: {password: PASSWORD}) { __typename } }`, accounts},
		{`mutation { exportAccount(proof: {password: PASSWORD}) { __typename } }`, accounts},
		{`mutation { revokeOtherSessions { __typename } }`, accounts},
		{`mutation { revokeSession(id: SESSION) { __typename } }`, outcomes{who, none, none, none, ok, no, none}},
		{`mutation { signOut { __typename } }`, accounts},
		{`mutation { changePassword(input: {proof: {password: PASSWORD}, newPassword: PASSWORD}) { __typename } }`, accounts},
		{`mutation { deleteAccount(proof: {password: PASSWORD}) }`, accounts},
	}
}
