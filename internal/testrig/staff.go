package testrig

import (
	"context"
	"io"
	"log/slog"
	"strings"

	"github.com/stretchr/testify/require"

	"tidings/internal/app"
	"tidings/internal/config"
	"tidings/internal/control"
)

// Staff signs an account up, and gives it a role as `tidings account role` would.
func (s *Site) Staff(handle, role string) *Client {
	s.t.Helper()
	c := s.SignUp(handle)
	cfg, err := config.Parse(s.Flags...)
	require.NoError(s.t, err)
	options := app.Options{Log: slog.New(slog.DiscardHandler), Out: io.Discard, Now: s.now}
	_, err = app.Do(context.Background(), cfg, options, control.Task{Account: &control.Account{Handle: handle, Role: &role}}, func(control.Progress) {})
	require.NoError(s.t, err)
	Until(s.t, "the role holds", func() bool { return strings.EqualFold(c.Do(`{ me { role } }`).Get("me.role").Str, role) })
	return c
}

// Moderate returns a mutation such as takeDownPost or suspendAccount.
func Moderate(verb, subject string) string {
	argument := "userId"
	if strings.HasSuffix(verb, "Post") {
		argument = "postId"
	}
	return `mutation { done: ` + verb + `(` + argument + `: "` + subject + `") { account { handle suspended } } }`
}
