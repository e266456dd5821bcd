package backup

import (
	"time"

	"tidings/internal/device"
	"tidings/internal/events"
	"tidings/internal/id"
)

// A field that is absent is empty, zero or false. A position is text that orders a list, and that cursors hold.

// QueuedEvent is an event that one consumer has yet to handle.
type QueuedEvent struct {
	Consumer string       `json:"consumer"`
	Event    events.Event `json:"event"`
}

// DeadLetter is an event that one consumer has given up on.
type DeadLetter struct {
	Consumer string       `json:"consumer"`
	Event    events.Event `json:"event"`
	Cause    string       `json:"cause"`
}

// IdempotencyKey says what an account's request made, for when it is repeated.
type IdempotencyKey struct {
	AccountID id.ID  `json:"accountId"`
	Key       string `json:"key"`
	MadeID    id.ID  `json:"madeId"`
}

// Account is a profile and its credentials.
type Account struct {
	ID             id.ID     `json:"id"`
	Handle         string    `json:"handle"`
	HandleKey      string    `json:"handleKey"` // The form that is unique.
	DisplayName    string    `json:"displayName,omitempty"`
	Bio            string    `json:"bio,omitempty"`
	AvatarID       id.ID     `json:"avatarId,omitempty"`
	Private        bool      `json:"private,omitempty"`
	Role           string    `json:"role,omitempty"`
	Standing       string    `json:"standing,omitempty"`
	Email          string    `json:"email,omitempty"`    // Sealed, unless it is older than sealing.
	EmailKey       string    `json:"emailKey,omitempty"` // What it is looked up by.
	EmailVerified  bool      `json:"emailVerified,omitempty"`
	MailedAt       time.Time `json:"mailedAt,omitzero"`
	PasswordHash   string    `json:"passwordHash,omitempty"`
	TwoFactor      bool      `json:"twoFactor,omitempty"`
	TOTPSecret     string    `json:"totpSecret,omitempty"` // Sealed.
	TOTPLastStep   int64     `json:"totpLastStep,omitempty"`
	RecoveryHashes []string  `json:"recoveryCodeHashes,omitempty"`
	SessionEpoch   int64     `json:"sessionEpoch,omitempty"` // Login sessions of a lower one have ended.
	Version        int64     `json:"version"`
}

// LoginSession is one sign-in on one device.
type LoginSession struct {
	ID                  id.ID         `json:"id"`
	AccountID           id.ID         `json:"accountId"`
	SessionEpoch        int64         `json:"sessionEpoch,omitempty"`
	Name                string        `json:"name,omitempty"`
	PartnerID           id.ID         `json:"partnerId,omitempty"`
	Scope               string        `json:"scope,omitempty"`
	Device              device.Device `json:"device,omitzero"`
	ResumeState         string        `json:"resumeState,omitempty"`
	RefreshHash         string        `json:"refreshHash"`
	PreviousRefreshHash string        `json:"previousRefreshHash,omitempty"`
	RotatedAt           time.Time     `json:"rotatedAt,omitzero"`
	ExpiresAt           time.Time     `json:"expiresAt"`
	IdempotencyKey      string        `json:"idempotencyKey,omitempty"`
}

// MQTTSession is what an MQTT client has subscribed to and acknowledged.
type MQTTSession struct {
	AccountID id.ID     `json:"accountId,omitempty"`
	PartnerID id.ID     `json:"partnerId,omitempty"`
	ClientID  string    `json:"clientId"`
	State     string    `json:"state,omitempty"`
	UsedAt    time.Time `json:"usedAt"`
}

// Partner is an OAuth client.
type Partner struct {
	ID          id.ID           `json:"id"`
	Name        string          `json:"name"`
	FirstParty  bool            `json:"firstParty,omitempty"`
	Scopes      []string        `json:"scopes,omitempty"`
	QuotaPoints int             `json:"quotaPoints"`
	QuotaWindow time.Duration   `json:"quotaWindowNanoseconds"`
	App         App             `json:"app,omitzero"`
	Secrets     []PartnerSecret `json:"secrets,omitempty"`
	Version     int64           `json:"version"`
}

// App is what lets users sign in to a partner.
type App struct {
	Title        string   `json:"title,omitempty"`
	RedirectURIs []string `json:"redirectUris,omitempty"`
	Public       bool     `json:"public,omitempty"`
}

// PartnerSecret is what is kept of a client secret.
type PartnerSecret struct {
	ID        id.ID     `json:"id"`
	Hash      string    `json:"hash"`
	ExpiresAt time.Time `json:"expiresAt,omitzero"`
}

// Operation is a document that a partner has published.
type Operation struct {
	PartnerID  id.ID  `json:"partnerId"`
	DocumentID string `json:"documentId"`
	Name       string `json:"name,omitempty"`
	Text       string `json:"text"`
}

// Usage is one process's count of what a partner did with an operation in a day.
type Usage struct {
	Day       string `json:"day"`
	PartnerID id.ID  `json:"partnerId"`
	Operation string `json:"operation"`
	Process   string `json:"process"`
	Requests  int64  `json:"requests"`
	Cost      int64  `json:"cost"`
	Refused   int64  `json:"refused"`
}

// SigningKey signs ID tokens.
type SigningKey struct {
	Number     int       `json:"number"`
	SignsFrom  time.Time `json:"signsFrom"`
	PrivateKey string    `json:"privateKey"` // Sealed, under a key that derives from the root secret.
}

// OutsideLogin gives a subject of an outside issuer its account, or says when that was erased.
type OutsideLogin struct {
	SubjectDigest string    `json:"subjectDigest"`
	AccountID     id.ID     `json:"accountId,omitempty"`
	ErasedAt      time.Time `json:"erasedAt,omitzero"`
}

// Report is a complaint about an account, or about one of its posts.
type Report struct {
	ID         id.ID  `json:"id"`
	ReporterID id.ID  `json:"reporterId"`
	AccountID  id.ID  `json:"accountId"`
	PostID     id.ID  `json:"postId,omitempty"`
	Reason     string `json:"reason"`
	Comment    string `json:"comment,omitempty"`
	Status     string `json:"status"`
}

// Invitation lets some people sign up.
type Invitation struct {
	ID        id.ID     `json:"id"`
	CodeHash  string    `json:"codeHash"`
	CreatorID id.ID     `json:"creatorId,omitempty"`
	Uses      int       `json:"uses"`
	Used      int       `json:"used"`
	ExpiresAt time.Time `json:"expiresAt"`
	Revoked   bool      `json:"revoked,omitempty"`
}

// AuditEntry is one act of the staff.
type AuditEntry struct {
	ID           id.ID  `json:"id"`
	ActorID      id.ID  `json:"actorId,omitempty"`
	Action       string `json:"action"`
	AccountID    id.ID  `json:"accountId,omitempty"`
	PostID       id.ID  `json:"postId,omitempty"`
	ReportID     id.ID  `json:"reportId,omitempty"`
	InvitationID id.ID  `json:"invitationId,omitempty"`
	Role         string `json:"role,omitempty"`
	Reason       string `json:"reason,omitempty"`
}

// Erasure is the work that a closed account is still owed.
type Erasure struct {
	AccountID id.ID     `json:"accountId"`
	Stage     Stage     `json:"stage"`
	DueAt     time.Time `json:"dueAt"`
	Version   int64     `json:"version"`
}

// Tombstone stands for an account that has been erased.
type Tombstone struct {
	Digest string `json:"digest"`
}

// Edge is something that one account does to another, such as following it.
type Edge struct {
	FromID   id.ID  `json:"fromId"`
	ToID     id.ID  `json:"toId"`
	Position string `json:"position"`
}

// Mute is an edge that can lapse.
type Mute struct {
	Edge
	EndsAt      End  `json:"endsAt"`
	RepostsOnly bool `json:"repostsOnly,omitempty"`
}

// Term is a followed "tag" or a muted "word".
type Term struct {
	AccountID id.ID  `json:"accountId"`
	Kind      string `json:"kind"`
	Key       string `json:"key"`
	Text      string `json:"text"`
	EndsAt    End    `json:"endsAt"`
	Position  string `json:"position"`
}

// List is a private list of accounts.
type List struct {
	ID             id.ID  `json:"id"`
	OwnerID        id.ID  `json:"ownerId"`
	Name           string `json:"name"`
	IdempotencyKey string `json:"idempotencyKey,omitempty"`
}

// ListMember is an account's place on a list.
type ListMember struct {
	ListID    id.ID  `json:"listId"`
	OwnerID   id.ID  `json:"ownerId"`
	AccountID id.ID  `json:"accountId"`
	Position  string `json:"position"`
}

// GraphVersion orders the events about an account's edges and terms.
type GraphVersion struct {
	AccountID id.ID `json:"accountId"`
	Version   int64 `json:"version"`
}

// Post is something that an account has published. In place of a post that has been erased it refers to pst_erased.
type Post struct {
	ID              id.ID    `json:"id"`
	AuthorID        id.ID    `json:"authorId"`
	Text            string   `json:"text,omitempty"`
	ContentWarning  string   `json:"contentWarning,omitempty"`
	Language        string   `json:"language,omitempty"`
	Visibility      string   `json:"visibility"`
	ListID          id.ID    `json:"listId,omitempty"`
	ReplyRule       string   `json:"replyRule,omitempty"`
	Hashtags        []string `json:"hashtags,omitempty"`
	MentionIDs      []id.ID  `json:"mentionIds,omitempty"`
	MediaIDs        []id.ID  `json:"mediaIds,omitempty"`
	Poll            *Poll    `json:"poll,omitempty"`
	ReplyToID       id.ID    `json:"replyToId,omitempty"`
	ReplyToAuthorID id.ID    `json:"replyToAuthorId,omitempty"`
	// ThreadParentID is ReplyToID or, once that is erased, the nearest post above that remains.
	ThreadParentID id.ID      `json:"threadParentId,omitempty"`
	QuoteID        id.ID      `json:"quoteId,omitempty"`
	QuoteAuthorID  id.ID      `json:"quoteAuthorId,omitempty"`
	Edits          int        `json:"edits,omitempty"`
	EditedAt       *time.Time `json:"editedAt,omitempty"`
	Deleted        bool       `json:"deleted,omitempty"`
	TakenDown      bool       `json:"takenDown,omitempty"`
	Version        int64      `json:"version"`
}

// Poll is the question of a post.
type Poll struct {
	Options  []string  `json:"options"`
	Multiple bool      `json:"multiple"`
	EndsAt   time.Time `json:"endsAt"`
}

// PostEdit is what a post said before one of its edits, which count from 0.
type PostEdit struct {
	PostID         id.ID     `json:"postId"`
	Number         int       `json:"number"`
	Text           string    `json:"text,omitempty"`
	ContentWarning string    `json:"contentWarning,omitempty"`
	Language       string    `json:"language,omitempty"`
	WrittenAt      time.Time `json:"writtenAt"`
	IdempotencyKey string    `json:"idempotencyKey,omitempty"`
}

// Reaction is a "like", "repost", "bookmark", "pin" or "emoji:" and one of those. An account that has any
// on a post also has an "emoji". One that was withdrawn stays, for its version.
type Reaction struct {
	PostID    id.ID  `json:"postId"`
	Kind      string `json:"kind"`
	AccountID id.ID  `json:"accountId"`
	Position  string `json:"position"`
	Active    bool   `json:"active"`
	Version   int64  `json:"version"`
}

// Vote is an account's answer to a poll.
type Vote struct {
	PostID    id.ID   `json:"postId"`
	AccountID id.ID   `json:"accountId"`
	Choices   Choices `json:"choices"`
	Position  string  `json:"position"`
}

// ReadMarker is how far an account has read a feed.
type ReadMarker struct {
	AccountID id.ID  `json:"accountId"`
	Name      string `json:"name"`
	Position  string `json:"position"`
}

// ServedPost is when the ranked feed first showed an account a post.
type ServedPost struct {
	AccountID id.ID     `json:"accountId"`
	PostID    id.ID     `json:"postId"`
	AuthorID  id.ID     `json:"authorId"`
	ServedAt  time.Time `json:"servedAt"`
}

// Media is what is known of a photo or a video. Its bytes are blobs.
type Media struct {
	ID              id.ID       `json:"id"`
	OwnerID         id.ID       `json:"ownerId"`
	AltText         *string     `json:"altText,omitempty"`
	Status          string      `json:"status"`
	Failure         *string     `json:"failure,omitempty"`
	Percent         int         `json:"percentProcessed,omitempty"`
	Kind            *string     `json:"kind,omitempty"`
	Width           *int        `json:"width,omitempty"`
	Height          *int        `json:"height,omitempty"`
	DurationSeconds *float64    `json:"durationSeconds,omitempty"`
	BlurHash        *string     `json:"blurHash,omitempty"`
	Colour          *string     `json:"colour,omitempty"`
	Renditions      []Rendition `json:"renditions,omitempty"`
	KeptUntil       time.Time   `json:"keptUntil,omitzero"`  // When it is next checked for use.
	Condemned       bool        `json:"condemned,omitempty"` // It was found unused, and is being removed.
	Version         int64       `json:"version"`
}

// Rendition is one size and format of media.
type Rendition struct {
	Name     string        `json:"name"`
	Format   device.Format `json:"format"`
	Width    int           `json:"width"`
	Height   int           `json:"height"`
	ByteSize int           `json:"byteSize"`
	Alpha    bool          `json:"alpha,omitempty"`
	Bitrate  int           `json:"bitrate,omitempty"`
	Later    bool          `json:"later,omitempty"` // It is made on first request.
	Part     bool          `json:"part,omitempty"`  // Only a playlist leads to it.
}

// Upload is a resumable upload. Its parts are blobs.
type Upload struct {
	ID        id.ID     `json:"id"`
	OwnerID   id.ID     `json:"ownerId"`
	Size      int64     `json:"size"`
	Offset    int64     `json:"received"`
	Parts     []string  `json:"parts,omitempty"`
	BusyUntil time.Time `json:"busyUntil,omitzero"`
	Done      bool      `json:"done,omitempty"`
	ExpiresAt time.Time `json:"expiresAt"`
	Version   int64     `json:"version"`
}

// Act is one actor's part in a notification.
type Act struct {
	NotificationID id.ID  `json:"notificationId"`
	RecipientID    id.ID  `json:"recipientId"`
	ActorID        id.ID  `json:"actorId"`
	Kind           string `json:"kind"`
	PostID         id.ID  `json:"postId,omitempty"`
	Position       string `json:"position"`
	Active         bool   `json:"active"`
	Hidden         bool   `json:"hidden,omitempty"`
	Version        int64  `json:"version"`
}

// InboxMarker is how far an account has read its notifications.
type InboxMarker struct {
	AccountID id.ID  `json:"accountId"`
	Position  string `json:"position"`
}

// RemovedPost keeps a late event from notifying anyone of a post that has gone.
type RemovedPost struct {
	PostID id.ID `json:"postId"`
}

// Preference is how an account hears of one kind of notification.
type Preference struct {
	AccountID id.ID  `json:"accountId"`
	Kind      string `json:"kind"`
	Inbox     bool   `json:"inbox"`
	Push      bool   `json:"push"`
}

// Endpoint is where a login session's pushes go, or a partner's webhooks.
type Endpoint struct {
	Key      string    `json:"key"`
	Channel  string    `json:"channel"`
	HolderID id.ID     `json:"holderId"`
	OwnerID  id.ID     `json:"ownerId"`
	Address  string    `json:"address"` // Sealed, with its keys.
	Since    time.Time `json:"since"`
}

// Delivery is the record of telling one endpoint of one thing.
type Delivery struct {
	ID          id.ID     `json:"id"`
	Channel     string    `json:"channel"`
	EndpointKey string    `json:"endpointKey"`
	HolderID    id.ID     `json:"holderId"`
	AccountID   id.ID     `json:"accountId"`
	Topic       string    `json:"topic"`
	SubjectID   id.ID     `json:"subjectId"`
	State       string    `json:"state"`
	StatusCode  int       `json:"statusCode,omitempty"`
	Reason      string    `json:"reason,omitempty"`
	Attempts    int       `json:"attempts,omitempty"`
	DueAt       time.Time `json:"dueAt"`
	ExpiresAt   time.Time `json:"expiresAt"`
	Version     int64     `json:"version"`
}
