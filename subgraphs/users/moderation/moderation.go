// Package moderation owns reports, what moderators do about them, and who may sign up.
package moderation

// Service holds the rules of moderation.
type Service struct{}
