package config

import (
	"fmt"
	"slices"
	"strings"
)

// Moderation is the settings of who may join.
type Moderation struct {
	SignUps string `default:"open" placeholder:"MODE" help:"Who may sign up: open (anyone, the default), invite (those who have an invitation) or closed (nobody)."`
}

func (m Moderation) check() error {
	if !slices.Contains([]string{"open", "invite", "closed"}, strings.ToLower(m.SignUps)) {
		return fmt.Errorf("--sign-ups must be open, invite or closed, and not %q", m.SignUps)
	}
	return nil
}
