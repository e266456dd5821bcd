package config_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"tidings/internal/config"
)

func TestABadSettingOfMonitoringIsNamed(t *testing.T) {
	for flag, want := range map[string]string{
		"--trace-endpoint=collector:4318":               "starts with http://",
		"--trace-endpoint=https://me:hunter2@collector": "OTEL_EXPORTER_OTLP_HEADERS",
		"--trace-sample=10":                             "--trace-sample must be from 0 to 1",
		"--trace-sample=NaN":                            "--trace-sample must be from 0 to 1",
		"--log-format=xml":                              "--log-format",
		"--analytics-days=-1":                           "--analytics-days",
		"--analytics-delay=1h":                          "--analytics-delay",
	} {
		_, err := config.Parse(flag)
		if assert.ErrorContains(t, err, want, flag) {
			assert.NotContains(t, err.Error(), "hunter2")
		}
	}
}
