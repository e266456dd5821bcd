package config_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/config"
)

func TestAnUnknownVariableIsNamedWithoutItsValue(t *testing.T) {
	for name, want := range map[string]string{
		"TIDINGS_NEO4J_PASWORD": "did you mean TIDINGS_NEO4J_PASSWORD?",
		"TIDINGS_NEO4J_URI":     "did you mean TIDINGS_NEO4J_URIS?",
		"TIDINGS_listen":        "did you mean TIDINGS_LISTEN?",
		"TIDINGS_FFMPEG":        "did you mean TIDINGS_MEDIA_FFMPEG?",
		"TIDINGS_PORT":          "tidings serve --help lists the settings",
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv(name, "8080")
			_, err := config.Parse()
			assert.EqualError(t, err, "there is no setting called "+name+": "+want)
		})
	}
}

func TestTheVariablesOfKubernetesAndOfTestsAreLeftAlone(t *testing.T) {
	for entry := range strings.FieldsSeq(`
		TIDINGS_SERVICE_HOST=10.0.0.11 TIDINGS_SERVICE_PORT=80 TIDINGS_SERVICE_PORT_HTTP=80 TIDINGS_PORT=tcp://10.0.0.11:80
		TIDINGS_PORT_80_TCP=tcp://10.0.0.11:80 TIDINGS_PORT_80_TCP_PROTO=tcp TIDINGS_PORT_80_TCP_PORT=80 TIDINGS_PORT_80_TCP_ADDR=10.0.0.11
		TIDINGS_REDIS_SERVICE_HOST=10.0.0.12 TIDINGS_REDIS_PORT=tcp://10.0.0.12:6379 TIDINGS_REDIS_PORT_6379_TCP_ADDR=10.0.0.12
		TIDINGS_TESTDATA=samples TIDINGS_TEST_SEED=1 TIDINGS_SCREENSHOTS=pictures`) {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	_, err := config.Parse()
	require.NoError(t, err)
}
