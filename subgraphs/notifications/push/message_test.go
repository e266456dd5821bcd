package push

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestABodyIsCutToWholeCharactersByItsEncodedSize(t *testing.T) {
	for _, character := range []string{"a", "東", "<", `"`, "e\u0301", "🇳🇱", "👨\u200d👩\u200d👧"} {
		encoded, err := json.Marshal(character)
		require.NoError(t, err)
		size, text := len(encoded)-2, strings.Repeat(character, 20)
		for limit := 2; limit <= 21*size; limit++ {
			want := text
			if room := limit - len(`"…"`); room < 0 {
				want = ""
			} else if limit < 20*size+2 {
				want = strings.Repeat(character, room/size) + "…"
			}
			got, payload, err := Fit(text, limit, func(body string) string { return body })
			require.NoError(t, err)
			assert.Equal(t, want, got)
			assert.LessOrEqual(t, len(payload), limit)
		}
	}
}
