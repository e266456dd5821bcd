package sqlite_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"tidings/internal/auth"
	"tidings/internal/contract"
	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/users/resume"
	"tidings/subgraphs/users/resume/sqlite"
	"tidings/subgraphs/users/resume/storetest"
)

func TestStore(t *testing.T) {
	storetest.Run(t, sqlitetest.Store(t, sqlite.Open))
}

func TestAnOwnerHasALimitedNumberOfSessions(t *testing.T) {
	service := resume.Service{Store: sqlitetest.Store(t, sqlite.Open), Now: time.Now}
	ctx := auth.With(t.Context(), auth.Viewer{UserID: "ada"})
	for n := range resume.MaxSessions + 1 {
		contract.Must(service.Take(ctx, strconv.Itoa(n), "holder"))(t)
	}
	assert.Len(t, contract.Must(service.Store.Of(ctx, "ada"))(t), resume.MaxSessions)
}
