package auth_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"tidings/internal/auth"
)

func TestWhatTheTablesLeaveOutIsForNoClient(t *testing.T) {
	app := auth.Viewer{UserID: "usr_a", ClientID: "cli_a", Scope: auth.AllScopes}
	for _, need := range []auth.Need{auth.FieldNeed("query", "brandNew"), auth.FieldNeed("mutation", "me"), auth.EntityNeed("BrandNew"), auth.EntityNeed("")} {
		assert.ErrorContains(t, app.Meets(need), "not open to apps")
		assert.NoError(t, auth.Viewer{UserID: "usr_a"}.Meets(need))
	}
}

func TestScopesThatLeadToDataBringRead(t *testing.T) {
	for asked, want := range map[string]auth.Scope{"write": "read write", "follow  follow": "follow read", "notifications": "notifications read", "openid email": "email openid"} {
		assert.Equal(t, want, auth.ScopeOf(asked))
	}
}
