package e2e

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"tidings/internal/testrig"
)

const (
	signUpInvited = `mutation($input: SignUpInput!) { signUp(input: $input) { user { id } } }`
	signUpMode    = `{ signUps { mode } }`
)

func invitee(handle, code string) vars {
	return vars{"input": vars{"handle": handle, "password": testrig.Password, "invitation": code}}
}

func TestAnInvitationLetsInAsManyAsItSays(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t, "--auth-token-lifetime=48h")
	admin, visitor := site.Staff("admin", "admin"), site.Anonymous()
	invite := func(arguments string) (string, string) {
		made := admin.Do(`mutation { createInvitation` + arguments + ` { code invitation { id } } }`).Get("createInvitation")
		return made.Get("code").Str, made.Get("invitation.id").Str
	}
	single, _ := invite("")
	assert.Equal(t, "OPEN", visitor.Do(signUpMode).Get("signUps.mode").Str)
	visitor.Do(signUpInvited, invitee("early", single))
	site.Restart("--sign-ups=invite")
	assert.Equal(t, "INVITE", visitor.Do(signUpMode).Get("signUps.mode").Str)

	assert.Equal(t, "FORBIDDEN invitation", visitor.Refused(signUpInvited, invitee("ada", "")))
	assert.Equal(t, "FORBIDDEN invitation", visitor.Refused(signUpInvited, invitee("early", single+"A")), "and no word of the handle")
	assert.Equal(t, "CONFLICT handle", visitor.Refused(signUpInvited, invitee("early", single)))
	assert.Equal(t, "BAD_USER_INPUT handle", visitor.Refused(signUpInvited, invitee("no good", single)))
	visitor.Do(signUpInvited, invitee("ada", "\ufeff "+strings.NewReplacer("-", " ", "o", "0").Replace(strings.ToLower(single))+"\r\n"))
	assert.Equal(t, "FORBIDDEN invitation", visitor.Refused(signUpInvited, invitee("late", single)))

	shared, _ := invite("(uses: 3)")
	var admitted atomic.Int32
	var racers sync.WaitGroup
	for i := range 8 {
		racers.Go(func() {
			if response, err := visitor.Call(signUpInvited, invitee(fmt.Sprint("racer", i), shared)); assert.NoError(t, err) && !response.Get("errors").Exists() {
				admitted.Add(1)
			}
		})
	}
	racers.Wait()
	assert.EqualValues(t, 3, admitted.Load())

	brief, _ := invite("(days: 1)")
	revoked, revokedID := invite("")
	admin.Do(`mutation($id: ID!) { revokeInvitation(invitationId: $id) { code } }`, vars{"id": revokedID})
	site.Advance(25 * time.Hour)
	for _, code := range []string{brief, revoked} {
		assert.Equal(t, "FORBIDDEN invitation", visitor.Refused(signUpInvited, invitee("late", code)))
	}
	assert.Equal(t, "BAD_USER_INPUT uses", admin.Refused(`mutation { createInvitation(uses: 0) { code } }`))
	var listed []string
	for _, invitation := range staffList(admin, "invitations", "", "used uses revoked") {
		listed = append(listed, invitation.Get("[used,uses,revoked]").Raw)
	}
	assert.Equal(t, []string{"[0,1,true]", "[0,1,false]", "[3,3,false]", "[1,1,false]"}, listed)
}

func TestCommandsRunAClosedSite(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t, "--sign-ups=closed")
	visitor := site.Anonymous()
	assert.Equal(t, "CLOSED", visitor.Do(signUpMode).Get("signUps.mode").Str)
	run := func(input string, args ...string) (string, error) {
		command := exec.Command(string(binary(t)), append(append([]string{"account"}, args...), site.Flags...)...)
		command.Stdin = strings.NewReader(input)
		out, err := command.Output()
		if failure, ok := errors.AsType[*exec.ExitError](err); ok {
			return string(failure.Stderr), err
		}
		return string(out), err
	}
	do := func(args ...string) string {
		out, err := run("\ufeff"+testrig.Password+"\r\n", args...)
		require.NoError(t, err, out)
		return out
	}

	generated := gjson.Get(do("create", "Root", "--role", "Admin"), "password").Str
	assert.NotContains(t, do("create", "ada", "--password-stdin"), "password")
	admin, ada := site.SignIn("root", generated), site.SignIn("ada", testrig.Password)
	assert.Len(t, ada.Do(`{ sessions { edges { cursor } } }`).Get("sessions.edges").Array(), 1)
	for args, cause := range map[string]string{
		"create ROOT": "is taken", "create bob --password-stdin": "must hold the password", "role ada king": "the roles are", "suspend nobody": "no account has",
	} {
		problem, err := run("", strings.Fields(args)...)
		require.Error(t, err)
		assert.Contains(t, problem, cause)
	}
	invitation := gjson.Parse(do("invite", "--uses", "2"))
	assert.Equal(t, "FORBIDDEN", visitor.Refused(signUpInvited, invitee("bob", invitation.Get("code").Str)))
	byAdmin := admin.Do(`mutation { createInvitation { code } }`).Get("createInvitation.code").Str

	assert.Equal(t, "ada is now an active moderator.\n", do("role", "@Ada", "moderator"))
	assert.Equal(t, "Root is now a suspended admin.\n", do("suspend", "root"))
	site.Restart("--sign-ups=invite")
	assert.Equal(t, "FORBIDDEN invitation", visitor.Refused(signUpInvited, invitee("bob", byAdmin)))
	visitor.Do(signUpInvited, invitee("bob", invitation.Get("code").Str))
	do("restore", "root")
	do("uninvite", invitation.Get("id").Str)

	assert.JSONEq(t, `[[0, false], [1, true]]`, gjson.Get(do("invitations", "--json"), "#.[used,revoked]").Raw)
	assert.Equal(t, []string{
		"CREATE_ACCOUNT", "SET_ROLE Root ADMIN", "CREATE_ACCOUNT", "SET_ROLE ada MEMBER", "CREATE_INVITATION", "Root CREATE_INVITATION",
		"SET_ROLE ada MODERATOR", "SUSPEND_ACCOUNT Root", "RESTORE_ACCOUNT Root", "REVOKE_INVITATION",
	}, audited(ada))
}
