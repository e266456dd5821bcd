package relation

import "tidings/internal/id"

// Interests is what an account has asked to have in its feeds, and to have kept out of them. Readers
// share its lists, and must not change them.
type Interests struct {
	Followees []id.ID
	Version   int64 // It rises whenever the followees change.
	// Muted and RepostsMuted leave out the mutes that have lapsed.
	Muted, RepostsMuted []id.ID
	Tags                []string // Followed hashtags, without the #, in text.Caseless form.
	Words               []string // Muted words and phrases, in that form too.
}
