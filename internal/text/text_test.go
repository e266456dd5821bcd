package text_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"tidings/internal/fault"
	"tidings/internal/text"
)

func TestLimitsCountWhatAReaderSees(t *testing.T) {
	const family = "👨\u200d👩\u200d👧\u200d👦"
	limit := text.Limit{Characters: 3, Bytes: 100}

	assert.NoError(t, limit.Check("f", family+"e\u0301\n"))
	assert.True(t, fault.Is(limit.Check("f", "abcd"), fault.LimitExceeded))
	assert.ErrorContains(t, limit.Check("f", strings.Repeat("👨\u200d", 50)+"👦"), "bytes")
	assert.True(t, fault.Is(limit.Check("f", "a\x00b"), fault.BadUserInput))
}

func TestSpellingsOfAHandleShareAKey(t *testing.T) {
	for _, typed := range []string{"Sam", " @SAM ", "＠ｓａｍ"} {
		assert.Equal(t, "sam", text.HandleKey(typed))
	}
}
