package doctor_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"tidings/internal/config"
	"tidings/internal/doctor"
)

func TestAReportOutlivesAStuckCheckAndHidesPasswords(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var cfg config.Config
		cfg.Mongo.URI, cfg.Solr.Password = "mongodb://site:p%40ss@db/", "p@ss word"
		stuck := make(chan struct{})
		defer close(stuck)
		var out strings.Builder

		err := doctor.Report(t.Context(), &out, []doctor.Check{
			{Name: "stuck", Run: func(context.Context) doctor.Finding { <-stuck; return doctor.Fine("late") }},
			{Name: "quick", Run: func(context.Context) doctor.Finding { return doctor.Warn("low", "Top it up.") }},
			{Name: "leaky", Run: func(context.Context) doctor.Finding {
				return doctor.Fail(errors.New("refused p%40ss, p@ss\nand p@ss word"), "Sign in.")
			}},
		}, time.Minute, doctor.Secrets(cfg))

		assert.EqualError(t, err, "2 of the 3 checks failed")
		assert.Equal(t, `FAIL  stuck  no answer in time
             → See that it is running and can be reached, or allow longer with --timeout.
warn  quick  low
             → Top it up.
FAIL  leaky  refused ***, ***; and ***
             → Sign in.
`, out.String())
	})
}
