package auth

import "tidings/internal/fault"

// Need is what a client's token must have for one way into the API.
type Need struct {
	// What names that way in a message.
	What string
	// AnyOf are the scopes of which it takes one. With none, it is closed to every client.
	AnyOf Scope
	// Account is whether the client must be acting for a user.
	Account bool
}

// FieldNeed is the table of root fields, by the kind of operation. What it leaves out is for no client:
// signing in, managing an account, moderation, and any field that is new.
func FieldNeed(kind, field string) Need {
	if field == "__typename" || field == "__schema" || field == "__type" || field == "_service" {
		return Need{field, AllScopes, false}
	}
	switch kind + " " + field {
	case "query me", "query user", "query post", "query media", "query node", "query suggestedUsers", "query signUps", "subscription mediaProgress",
		"query profileFeed", "query tagFeed", "query publicFeed", "subscription tagFeedEvents", "subscription postEvents":
		return Need{field, ScopeRead, false}
	case "query searchPosts", "query searchUsers", "query searchTags", "query trendingTags", "query trendingPosts":
		return Need{field, PartnerScopes, false}
	case "query homeFeed", "query blockedUsers", "subscription homeFeedEvents", "query listFeed", "subscription listFeedEvents", "query bookmarks",
		"query followRequests", "query sentFollowRequests", "query mutedUsers", "query followedTags", "query mutedWords",
		"query forYouFeed", "query dismissedSuggestions", "query lists", "query list", "query exportAccounts":
		return Need{field, ScopeRead, true}
	case "query notifications", "mutation markNotificationsRead", "subscription notificationEvents",
		"query notificationPreferences", "mutation setNotificationPreference",
		"query pushRegistration", "query pushDeliveries", "mutation registerPush", "mutation unregisterPush", "mutation acknowledgePush":
		return Need{field, ScopeNotifications, true}
	case "mutation createPost", "mutation deletePost", "mutation like", "mutation unlike", "mutation repost", "mutation undoRepost",
		"mutation editPost", "mutation vote", "mutation react", "mutation unreact", "mutation bookmark", "mutation unbookmark",
		"mutation pinPost", "mutation unpinPost", "mutation markFeedRead", "mutation updateMedia", "mutation updateProfile":
		return Need{field, ScopeWrite, true}
	case "mutation follow", "mutation unfollow", "mutation block", "mutation unblock", "mutation mute", "mutation unmute",
		"mutation acceptFollowRequest", "mutation rejectFollowRequest", "mutation removeFollower", "mutation importAccounts",
		"mutation followTag", "mutation unfollowTag", "mutation muteWord", "mutation unmuteWord", "mutation dismissSuggestion", "mutation restoreSuggestion",
		"mutation createList", "mutation renameList", "mutation deleteList", "mutation addToList", "mutation removeFromList":
		return Need{field, ScopeFollow, true}
	case "query session", "query pushServices":
		return Need{field, AllScopes, false}
	case "mutation signOut", "mutation setDevice", "mutation setResumeState": // These touch only the app's own grant.
		return Need{field, AllScopes, true}
	default:
		return Need{What: field}
	}
}

// EntityNeed is the table of the types that a subgraph resolves by key, for whoever asks.
func EntityNeed(typeName string) Need {
	switch typeName {
	case "User", "Post", "Media":
		return Need{typeName, PartnerScopes, false}
	case "List":
		return Need{typeName, ScopeRead, true}
	case "Notification":
		return Need{typeName, ScopeNotifications, true}
	default:
		return Need{What: typeName}
	}
}

// OutsideNeed is for a root field of an operator's own subgraph.
func OutsideNeed(kind, field string) Need {
	if kind == "mutation" {
		return Need{field, ScopeWrite, true}
	}
	return Need{field, ScopeRead, false}
}

// UploadNeed is for adding media.
func UploadNeed() Need { return Need{"an upload", ScopeWrite, true} }

// PrivacyNeed is for making an account private or public, which decides who follows it.
func PrivacyNeed() Need { return Need{"setting private", ScopeFollow, true} }

// Check refuses a client with these scopes, which acts for an account or for itself.
func (n Need) Check(scope Scope, account bool) error {
	switch {
	case n.AnyOf == "":
		return fault.New(fault.Forbidden, "%s is not open to apps or partners, whatever their scopes", n.What)
	case n.Account && !account:
		return fault.New(fault.Forbidden, "%s needs an account, and a partner has none", n.What)
	case scope.Within(n.AnyOf) == "":
		return fault.New(fault.Forbidden, "%s needs the scope %s", n.What, n.AnyOf.List()[0])
	}
	return nil
}

// Meets refuses a viewer whose token is a client's, and lacks what is needed.
func (v Viewer) Meets(needs ...Need) error {
	if v.ClientID == "" {
		return nil
	}
	for _, need := range needs {
		if err := need.Check(v.Scope, v.SignedIn()); err != nil {
			return err
		}
	}
	return nil
}
