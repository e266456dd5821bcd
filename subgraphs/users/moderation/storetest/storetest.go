// Package storetest owns the contract that every back end of moderation passes.
package storetest

import (
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/idempotency"
	"tidings/subgraphs/users/moderation"
)

// Run checks the contract of moderation.Store.
func Run(t *testing.T, open func(*testing.T) moderation.Store) {
	contract.Run(t, func(t *testing.T) site { return site{open(t), id.NewSource(time.Now)} }, contract.Checks[site]{
		"a report is closed once, with its entry":       reportLife,
		"racing reports keep to one and to the limit":   racingReports,
		"an invitation works until it expires or ends":  invitationLife,
		"a race never exceeds an invitation's uses":     racingUses,
		"a key is its account's, until that is erased":  keys,
		"a write whose entry fails changes nothing":     atomic,
		"erasing leaves others' records and the audits": erasure,
	})
}

// site is a store with shorthand for its writes.
type site struct {
	moderation.Store
	ids *id.Source
}

func (s site) entry() moderation.Entry {
	return moderation.Entry{
		ID: s.ids.New(id.AuditEntry), ActorID: "a", Action: moderation.SetRole, AccountID: "b", PostID: "c", ReportID: "d", InvitationID: "e",
		Role: moderation.Admin, Reason: "SPAM",
	}
}

func (s site) draft(reporter, account, post id.ID) moderation.Report {
	return moderation.Report{
		ID: s.ids.New(id.Report), ReporterID: reporter, AccountID: account, PostID: post, Reason: "SPAM", Comment: "$where 東京", Status: moderation.Open,
	}
}

func (s site) report(t *testing.T, reporter, account, post id.ID) moderation.Report {
	t.Helper()
	report := s.draft(reporter, account, post)
	require.Equal(t, report.ID, contract.Must(s.AddReport(t.Context(), report, "", moderation.Allowance{Most: 10}))(t))
	return report
}

func (s site) invite(t *testing.T, creator id.ID, uses int) moderation.Invitation {
	t.Helper()
	invitation := moderation.Invitation{ID: s.ids.New(id.Invitation), Hash: s.ids.Key(), CreatorID: creator, Uses: uses}
	invitation.ExpiresAt = invitation.CreatedAt().Add(time.Hour)
	require.NoError(t, s.AddInvitation(t.Context(), invitation, "", s.entry()))
	return invitation
}

func (s site) log(t *testing.T) []moderation.Entry {
	return contract.Must(s.Entries(t.Context(), "", 100))(t)
}

// race returns what each of eight calls at once gives.
func race(call func(i int) id.ID) []id.ID {
	results := make([]id.ID, 8)
	var calls sync.WaitGroup
	for i := range results {
		calls.Go(func() { results[i] = call(i) })
	}
	calls.Wait()
	return results
}

func reportLife(t *testing.T, s site) {
	ctx, appended, closing := t.Context(), s.entry(), s.entry()
	onPost, onAccount, others := s.report(t, "a", "b", "p"), s.report(t, "a", "b", ""), s.report(t, "c", "b", "p")
	assert.Equal(t, []moderation.Report{others, onAccount}, contract.Must(s.Reports(ctx, moderation.Open, "", 2))(t))
	assert.Equal(t, []moderation.Report{onPost}, contract.Must(s.Reports(ctx, moderation.Open, onAccount.ID, 2))(t))
	require.NoError(t, s.Append(ctx, appended))

	assert.True(t, contract.Must(s.CloseReport(ctx, onPost.ID, moderation.Dismissed, closing))(t))
	assert.False(t, contract.Must(s.CloseReport(ctx, onPost.ID, moderation.Resolved, s.entry()))(t))

	onPost.Status = moderation.Dismissed
	assert.Equal(t, &onPost, contract.Must(s.Report(ctx, onPost.ID))(t))
	assert.Nil(t, contract.Must(s.Report(ctx, "rep_none"))(t))
	assert.Equal(t, []moderation.Report{onPost}, contract.Must(s.Reports(ctx, moderation.Dismissed, "", 5))(t))
	assert.Equal(t, []moderation.Entry{closing, appended}, s.log(t))
	assert.Equal(t, []moderation.Entry{appended}, contract.Must(s.Entries(ctx, closing.ID, 5))(t))
	again := s.report(t, "a", "b", "p")
	assert.Equal(t, []moderation.Report{onPost, onAccount, again}, contract.Must(s.ReportsBy(ctx, "a"))(t))
}

func racingReports(t *testing.T, s site) {
	allowance := moderation.Allowance{Since: s.report(t, "a", "long ago", "").ID, Most: 3}
	add := func(post id.ID) id.ID {
		stored, err := s.AddReport(t.Context(), s.draft("a", "b", post), "", allowance)
		if errors.Is(err, moderation.ErrTooMany) {
			return ""
		}
		assert.NoError(t, err)
		return stored
	}

	repeats := id.Unique(race(func(int) id.ID { return add("p") }))
	require.Len(t, repeats, 1)
	assert.Len(t, id.Unique(race(func(i int) id.ID { return add(id.ID(fmt.Sprint(i))) })), 2)
	assert.Equal(t, repeats[0], add("p"), "a repeat needs no allowance")
}

func invitationLife(t *testing.T, s site) {
	ctx, first, second := t.Context(), s.invite(t, "a", 1), s.invite(t, "", 5)
	spend := func(i moderation.Invitation, at time.Time) *moderation.Invitation {
		return contract.Must(s.Spend(ctx, i.Hash, at))(t)
	}
	assert.Equal(t, []moderation.Invitation{second, first}, contract.Must(s.Invitations(ctx, "", 5))(t))
	assert.Equal(t, []moderation.Invitation{first}, contract.Must(s.Invitations(ctx, second.ID, 5))(t))

	assert.Nil(t, spend(first, first.ExpiresAt))
	first.Used = 1
	assert.Equal(t, &first, spend(first, time.Now()))
	assert.Nil(t, spend(first, time.Now()))
	require.NoError(t, s.Refund(ctx, first.ID))
	assert.Equal(t, &first, spend(first, time.Now()))

	assert.True(t, contract.Must(s.RevokeInvitation(ctx, second.ID, s.entry()))(t))
	assert.False(t, contract.Must(s.RevokeInvitation(ctx, second.ID, s.entry()))(t))
	assert.Nil(t, spend(second, time.Now()))
	assert.True(t, contract.Must(s.Invitation(ctx, second.ID))(t).Revoked)
	assert.Len(t, s.log(t), 3)
}

func racingUses(t *testing.T, s site) {
	invitation := s.invite(t, "a", 3)
	admitted := race(func(i int) id.ID {
		spent, err := s.Spend(t.Context(), invitation.Hash, time.Now())
		if assert.NoError(t, err); spent == nil {
			return ""
		}
		return id.ID(fmt.Sprint(i))
	})
	assert.Len(t, id.Unique(admitted), 3)
}

func atomic(t *testing.T, s site) {
	ctx, report, taken := t.Context(), s.report(t, "a", "b", ""), s.entry()
	require.NoError(t, s.Append(ctx, taken))

	_, err := s.CloseReport(ctx, report.ID, moderation.Resolved, taken)

	require.Error(t, err)
	assert.Equal(t, &report, contract.Must(s.Report(ctx, report.ID))(t))
}

func erasure(t *testing.T, s site) {
	ctx := t.Context()
	s.report(t, "a", "b", "")
	s.report(t, "b", "a", "p")
	s.invite(t, "a", 1)
	report, invitation := s.report(t, "b", "c", ""), s.invite(t, "b", 1)

	require.NoError(t, s.Erase(ctx, "a"))

	assert.Equal(t, []moderation.Report{report}, contract.Must(s.Reports(ctx, moderation.Open, "", 5))(t))
	assert.Equal(t, []moderation.Invitation{invitation}, contract.Must(s.Invitations(ctx, "", 5))(t))
	assert.Len(t, s.log(t), 2)
}

func keys(t *testing.T, s site) {
	ctx, allowance := t.Context(), moderation.Allowance{Most: 10}
	open := s.report(t, "a", "b", "")
	require.Equal(t, open.ID, contract.Must(s.AddReport(ctx, s.draft("a", "b", ""), "key", allowance))(t))
	others := contract.Must(s.AddReport(ctx, s.draft("ab", "b", ""), "key", allowance))(t)
	contract.Must(s.CloseReport(ctx, open.ID, moderation.Dismissed, s.entry()))(t)

	_, err := s.AddReport(ctx, s.draft("a", "b", ""), "key", allowance)
	require.ErrorIs(t, err, idempotency.RepeatError{First: open.ID})
	assert.Len(t, contract.Must(s.ReportsBy(ctx, "a"))(t), 1)

	require.NoError(t, s.Erase(ctx, "a"))
	assert.Empty(t, contract.Must(s.Keyed(ctx, "a", "key"))(t))
	assert.Equal(t, others, contract.Must(s.Keyed(ctx, "ab", "key"))(t))
}
