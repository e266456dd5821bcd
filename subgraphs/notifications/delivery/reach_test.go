package delivery

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"tidings/internal/fault"
)

// Nothing here is dialled or looked up.
func TestOnlyPublicHTTPSAddressesAreAllowed(t *testing.T) {
	var public Reach
	for _, host := range []string{"1.1.1.1", "172.32.0.1", "100.128.0.1", "[2606:4700::1]", "[::ffff:1.1.1.1]", "[64:ff9b::101:101]"} {
		assert.NoError(t, public.checkDial(host+":443"), host)
	}
	for host := range strings.FieldsSeq(`127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 192.0.0.8
		198.18.0.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255 168.63.129.16 [::] [::1] [::ffff:127.0.0.1] [::127.0.0.1] [fe80::1] [fc00::1]
		[fec0::1] [ff02::1] [64:ff9b::a00:1] [64:ff9b:1::1] [2002:a00:1::1] [2001::1] [2001:db8::1] [fe80::1%25lo] 2130706433 0x7f.1 127.1 localhost a.LOCALHOST.`) {
		assert.ErrorIs(t, public.checkDial(host+":443"), errNotPublic, host)
		_, err := public.CleanURL("url", "https://"+host+"/")
		assert.True(t, fault.Is(err, fault.BadUserInput), host)
	}
	for _, typed := range []string{"", "example.org", "http://example.org", "file:///a", "https://", "https://a:b@example.org", "https://example.org/" + strings.Repeat("a", maxURLBytes)} {
		_, err := public.CleanURL("url", typed)
		assert.Error(t, err, typed)
	}
	clean, err := public.CleanURL("url", " HTTPS://Push.Example.org:443/Aa%2F?b=C#d\n")
	assert.NoError(t, err)
	assert.Equal(t, "https://push.example.org/Aa%2F?b=C", clean)

	office := Reach(prefixes("10.1.0.0/16"))
	assert.NoError(t, office.checkDial("10.1.2.3:443"))
	assert.Error(t, office.checkDial("10.2.2.3:443"))
}

func TestRetryAfterIsSecondsOrADate(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for header, want := range map[string]time.Duration{"": 0, "soon": 0, "-5": 0, "120": 2 * time.Minute, "Tue, 01 Jan 2030 01:00:00 GMT": time.Hour} {
		assert.Equal(t, want, retryAfter(header, now), header)
	}
	assert.Greater(t, retryAfter(strings.Repeat("9", 30), now), 365*24*time.Hour)
}
