package control

import "time"

// OAuth is a command about the OAuth provider.
type OAuth struct {
	RotateKeys *RotateKeys `json:"rotateKeys,omitempty"`
}

// RotateKeys adds a key for ID tokens.
type RotateKeys struct {
	After  time.Duration `json:"after"`
	Revoke bool          `json:"revoke"`
}
