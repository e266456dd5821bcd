package backup

import (
	"context"

	"tidings/internal/events"
)

// The kinds of record. Their names, like those of their fields, are the format and never change.
const (
	UsersOutbox         Kind[events.Event] = "users-outbox"
	SocialOutbox        Kind[events.Event] = "social-outbox"
	MediaOutbox         Kind[events.Event] = "media-outbox"
	FeedOutbox          Kind[events.Event] = "feed-outbox"
	NotificationsOutbox Kind[events.Event] = "notifications-outbox"
	QueuedEvents        Kind[QueuedEvent]  = "queued-events"
	DeadLetters         Kind[DeadLetter]   = "dead-letters"

	Accounts       Kind[Account]        = "accounts"
	LoginSessions  Kind[LoginSession]   = "login-sessions"
	MQTTSessions   Kind[MQTTSession]    = "mqtt-sessions"
	Partners       Kind[Partner]        = "partners"
	Operations     Kind[Operation]      = "partner-operations"
	Usages         Kind[Usage]          = "partner-usage"
	SigningKeys    Kind[SigningKey]     = "signing-keys"
	OutsideLogins  Kind[OutsideLogin]   = "outside-logins"
	Reports        Kind[Report]         = "reports"
	Invitations    Kind[Invitation]     = "invitations"
	ModerationKeys Kind[IdempotencyKey] = "moderation-keys"
	AuditEntries   Kind[AuditEntry]     = "audit-entries"
	Erasures       Kind[Erasure]        = "erasures"
	Tombstones     Kind[Tombstone]      = "tombstones"

	Blocks         Kind[Edge]         = "blocks"
	FollowRequests Kind[Edge]         = "follow-requests"
	Follows        Kind[Edge]         = "follows"
	Dismissals     Kind[Edge]         = "dismissed-suggestions"
	Mutes          Kind[Mute]         = "mutes"
	Terms          Kind[Term]         = "terms"
	Lists          Kind[List]         = "lists"
	ListMembers    Kind[ListMember]   = "list-members"
	GraphVersions  Kind[GraphVersion] = "graph-versions"

	Posts       Kind[Post]           = "posts"
	PostKeys    Kind[IdempotencyKey] = "post-keys"
	PostEdits   Kind[PostEdit]       = "post-edits"
	Reactions   Kind[Reaction]       = "reactions"
	Votes       Kind[Vote]           = "votes"
	ReadMarkers Kind[ReadMarker]     = "read-markers"
	ServedPosts Kind[ServedPost]     = "served-posts"

	MediaItems Kind[Media]          = "media"
	MediaKeys  Kind[IdempotencyKey] = "media-keys"
	Uploads    Kind[Upload]         = "uploads"
	UploadKeys Kind[IdempotencyKey] = "upload-keys"

	Acts         Kind[Act]         = "notification-acts"
	InboxMarkers Kind[InboxMarker] = "inbox-markers"
	RemovedPosts Kind[RemovedPost] = "removed-posts"
	Preferences  Kind[Preference]  = "notification-preferences"
	Endpoints    Kind[Endpoint]    = "endpoints"
	Deliveries   Kind[Delivery]    = "deliveries"
)

// catalog returns every kind in the order of an archive, as a table that is empty and that keeps nothing,
// but shows sealed each encrypted value that it is given.
//
// Where the stores are not read at one instant, the order matters. Events come first and in the direction
// that they move, so that each is found either waiting or by what it has done. What is referred to is
// older than what refers to it, so media follows posts. Versions follow the edges that raise them.
func catalog(sealed func(string)) []AnyTable {
	return []AnyTable{
		UsersOutbox.sink(), SocialOutbox.sink(), MediaOutbox.sink(), FeedOutbox.sink(), NotificationsOutbox.sink(),
		QueuedEvents.sink(), DeadLetters.sink(),

		Accounts.sink(func(a Account) { sealed(a.Email) }, func(a Account) { sealed(a.TOTPSecret) }),
		LoginSessions.sink(), MQTTSessions.sink(), Partners.sink(), Operations.sink(), Usages.sink(), SigningKeys.sink(), OutsideLogins.sink(),
		Reports.sink(), Invitations.sink(), ModerationKeys.sink(), AuditEntries.sink(), Erasures.sink(), Tombstones.sink(),

		Blocks.sink(), FollowRequests.sink(), Follows.sink(), Dismissals.sink(), Mutes.sink(), Terms.sink(),
		Lists.sink(), ListMembers.sink(), GraphVersions.sink(),

		Posts.sink(), PostKeys.sink(), PostEdits.sink(), Reactions.sink(), Votes.sink(), ReadMarkers.sink(), ServedPosts.sink(),

		MediaItems.sink(), MediaKeys.sink(), Uploads.sink(), UploadKeys.sink(),

		Acts.sink(), InboxMarkers.sink(), RemovedPosts.sink(), Preferences.sink(),
		Endpoints.sink(func(e Endpoint) { sealed(e.Address) }), Deliveries.sink(),
	}
}

func (k Kind[R]) sink(watchers ...func(R)) Table[R] {
	return Table[R]{
		Kind: k,
		Dump: func(context.Context, func(R) error) error { return nil },
		Load: func(_ context.Context, records []R) error {
			for _, watch := range watchers {
				for _, record := range records {
					watch(record)
				}
			}
			return nil
		},
	}
}
