package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/testrig"
)

const importingAccounts = `mutation($kind: AccountsKind!, $csv: String!, $from: Int) {
	importAccounts(kind: $kind, csv: $csv, fromLine: $from) { nextLine rows { line text outcome } } }`

// importAccounts makes one call, and returns each row's result and the next line.
func importAccounts(c *testrig.Client, kind, file string, from int) (rows []string, next int) {
	result := c.Do(importingAccounts, vars{"kind": kind, "csv": file, "from": from}).Get("importAccounts")
	for _, row := range result.Get("rows").Array() {
		rows = append(rows, fmt.Sprint(row.Get("line"), " ", row.Get("text"), " ", row.Get("outcome")))
	}
	return rows, int(result.Get("nextLine").Int())
}

func TestAccountsAsCSV(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	mover, ann, shy, hostile := site.SignUp("mover"), site.SignUp("Ann"), site.SignUp("shy"), site.SignUp("hostile")
	site.SignUp("007")
	shy.Do(`mutation { updateProfile(input: {private: true}) { __typename } }`)
	hostile.Do(testrig.ToAccount("block", mover.ID))
	all := func(c *testrig.Client, kind, file string) (rows []string) {
		for from := 1; from > 0; {
			var more []string
			more, from = importAccounts(c, kind, file, from)
			rows = append(rows, more...)
		}
		return rows
	}
	export := func(c *testrig.Client, kind string) string {
		return c.Do(`query($kind: AccountsKind!) { exportAccounts(kind: $kind) }`, vars{"kind": kind}).Get("exportAccounts").Str
	}

	t.Run("each row has its own result", func(t *testing.T) {
		file := "\ufeffMy friends;\r\n;\r\nNote;HANDLE\r\n\"two\nlines\";@ann\r\n\"open;nobody\r\n;ann@elsewhere.example\r\n;hostile\r\n;mover\r\n;not one\r\n;007\r\n;shy\r\n;ANN\r\n"
		want := []string{
			"4 @ann DONE", "5 nobody NOT_FOUND", "6 ann@elsewhere.example OTHER_SERVER", "7 hostile NOT_FOUND", "8 mover REFUSED",
			"9 not one UNREADABLE", "10 007 DONE", "11 shy REQUESTED", "12 ANN UNCHANGED",
		}
		assert.Equal(t, want, all(mover, "FOLLOWS", file))
		want[0], want[6] = "4 @ann UNCHANGED", "10 007 UNCHANGED"
		assert.Equal(t, want, all(mover, "FOLLOWS", file))
		assert.Equal(t, []string{mover.ID}, listed(ann, `me { followers(%s) %s }`))
		assert.Equal(t, []string{mover.ID}, listed(shy, `followRequests(%s) %s`))
		assert.Equal(t, "BAD_USER_INPUT csv", mover.Refused(importingAccounts, vars{"kind": "FOLLOWS", "csv": "a\x00n\x00n\x00"}))
		assert.Equal(t, "BAD_USER_INPUT csv", mover.Refused(importingAccounts, vars{"kind": "FOLLOWS", "csv": "\r\n"}))
		assert.Equal(t, "UNAUTHENTICATED", site.Anonymous().Refused(importingAccounts, vars{"kind": "FOLLOWS", "csv": "ann"}))
	})

	t.Run("an export comes back whole", func(t *testing.T) {
		assert.Equal(t, []string{"2 shy DONE", "3 007 DONE", "4 ann REFUSED", "5 hostile NOT_FOUND"}, all(mover, "MUTES",
			"handle,until,reposts only\nshy,23.09.2131 18:30,\n007,,YES\nann,2001-01-01,\nhostile,2001-01-01,"))
		assert.Equal(t, []string{"1 hostile DONE"}, all(mover, "BLOCKS", "hostile"))
		heir := site.SignUp("heir")
		for kind, want := range map[string]string{
			"FOLLOWS": "handle\r\nAnn\r\n'007\r\nshy\r\n",
			"BLOCKS":  "handle\r\nhostile\r\n",
			"MUTES":   "handle,reposts only,until\r\nshy,false,2131-09-23T18:30:00Z\r\n'007,true,\r\n",
		} {
			require.Equal(t, want, export(mover, kind))
			all(heir, kind, want)
			assert.Equal(t, want, export(heir, kind))
			assert.NotContains(t, strings.Join(all(heir, kind, want), " "), "DONE")
		}
	})

	t.Run("a long file takes several calls", func(t *testing.T) {
		file := "handle\n" + strings.Repeat("nobody\n", 1000) + "shy"
		_, next := importAccounts(ann, "BLOCKS", file, 0)
		assert.NotZero(t, next)
		rows := all(ann, "BLOCKS", file)
		require.Len(t, rows, 1001)
		assert.Equal(t, "1002 shy DONE", rows[1000])
	})

	t.Run("rows spend the caller's allowance", func(t *testing.T) {
		site.Restart("--no-rate-limits=false", "--rate-limit-account=3")
		next := 1
		for 0 < next && next <= 3 { // On a slow machine, a call may run out of time first.
			_, next = importAccounts(ann, "MUTES", "mover\n007\nhostile\nheir", next)
		}
		assert.Equal(t, 4, next)
		assert.Equal(t, "RATE_LIMITED", ann.Refused(testrig.ToAccount("follow", mover.ID)))
	})
}
