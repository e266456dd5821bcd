package e2e

import (
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/testrig"
	"tidings/subgraphs/users/oauth/outside/outsidetest"
)

func TestAnOutsideIssuersUserGetsOneAccountOfTheirOwn(t *testing.T) {
	t.Parallel()
	issuer := outsidetest.Start(t)
	flags := []string{"--outside-issuer", issuer.URL, "--outside-audience", outsidetest.Audience}
	site := testrig.Start(t, flags...)
	local := signUpWithEmail(site, "ada", "ada@example.org")
	assert.Zero(t, issuer.Calls.Load())
	token := issuer.Token("subject", outsidetest.Claims{"preferred_username": "Ada", "name": "A Demo", "email": "ada@example.org", "email_verified": true})
	visitor := site.Anonymous().With("Authorization", "Bearer "+token)

	answers := make([]string, 6)
	var racers sync.WaitGroup
	for i := range answers {
		racers.Go(func() {
			answer, err := visitor.Call(`{ me { id } }`)
			assert.NoError(t, err)
			answers[i] = outcome(answer)
		})
	}
	racers.Wait()
	require.Len(t, slices.Compact(answers), 1)
	assert.NotContains(t, answers[0], local.ID)
	assert.Regexp(t, `{"handle":"Ada\d+","displayName":"A Demo","email":null}`, visitor.Do(`{ me { handle displayName email } }`).Raw)
	visitor.Post("hello")

	site.Restart(append(flags, "--roles=users")...)
	assert.Equal(t, answers[0], visitor.Do(`{ me { id } }`).Raw)
	site.Advance(time.Hour)
	assert.Equal(t, "UNAUTHENTICATED", visitor.Refused(`{ me { id } }`))
}
