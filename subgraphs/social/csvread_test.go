package social

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// asked returns what each row of a file asks for, or its outcome and message.
func asked(t *testing.T, kind Edges, file string) (rows []string) {
	entries, err := readEntries(kind, file, "here.example", 0)
	require.NoError(t, err)
	for e := range entries {
		row := e.handle
		if e.mute.RepostsOnly {
			row += " reposts"
		}
		if e.mute.Until != nil {
			row += " " + e.mute.Until.Format(time.DateOnly)
		}
		if e.result.Outcome != "" {
			row = fmt.Sprintf("%d %s %s", e.result.Line, e.result.Outcome, e.result.Message)
		}
		rows = append(rows, row)
	}
	return rows
}

func TestEveryLayoutOfAFileAsksTheSame(t *testing.T) {
	for _, file := range []string{
		"handle\nann\n'007\nuser\n",
		"ann\n007\nuser",
		"My follows, as of today\n\nHANDLE\n@Ann\n\"=\"\"007\"\"\"\n＠ｕｓｅｒ",
		"No.;Account;User_Name\n1;Ann Lee;ann\n2;Bond;007\nNo.;Account;User_Name\n3;;user;",
		"Account address,Show boosts,Notify on new posts,Languages\nann@here.example,true,false,\"en, fr\"\n@007@HERE.example,true,false,\nhttps://here.example/@user,true,false,",
		"ann,true\n007,false\nuser,true",
	} {
		assert.Equal(t, []string{"ann", "007", "user"}, asked(t, Follows, file), "%q", file)
	}
	for _, file := range []string{
		"handle,reposts only,until\nann,true,\nbob,false,2031-09-23T00:00:00Z",
		"ann\tYes\nbob\t\t9/23/2031",
		"Until;Note;Reposts-Only;Handle\nnever;loud, at times;WAHR;ann\n23.09.2031;;0;bob",
	} {
		assert.Equal(t, []string{"ann reposts", "bob 2031-09-23"}, asked(t, Mutes, file), "%q", file)
	}
}

func TestARowInDoubtIsNeverGuessedAt(t *testing.T) {
	for file, want := range map[string]string{
		"ann@elsewhere.example":            "1 OTHER_SERVER",
		"https://elsewhere.example/@ann":   "1 OTHER_SERVER",
		"Ann Lee":                          "1 UNREADABLE this is not a handle",
		"handle\n1.23457E+11":              "2 UNREADABLE a spreadsheet seems",
		"handle\n01-Mar":                   "2 UNREADABLE a spreadsheet seems",
		"name,handle\nLee, Ann,ann_lee":    "2 UNREADABLE cannot tell which cell",
		"name,handle\nAnn,":                "2 UNREADABLE column 2 has no handle",
		"2,ann":                            `1 UNREADABLE "reposts only" is "ann"`,
		"ann\nuser":                        "1 UNREADABLE this was taken for a title, since line 2",
		"handle,until\nann,01/02/2031":     `2 UNREADABLE "01/02/2031" can be read as more than one date`,
		"handle,reposts only\nann,perhaps": `2 UNREADABLE "reposts only" is "perhaps"`,
	} {
		rows := asked(t, Mutes, file)
		require.Len(t, rows, 1, file)
		assert.True(t, strings.HasPrefix(rows[0], want), "%q gives %s", file, rows[0])
	}
	assert.Equal(t, "ann", asked(t, Follows, "Accounts,\nname,handle\nAnn Lee,ann")[1])
	assert.Contains(t, asked(t, Follows, "2,ann")[0], "cannot tell which cell")
}
