package outside

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/zitadel/oidc/v3/pkg/client/rp"
	httphelper "github.com/zitadel/oidc/v3/pkg/http"
	"github.com/zitadel/oidc/v3/pkg/oidc"
	"golang.org/x/time/rate"

	"tidings/internal/backend"
	"tidings/internal/fault"
)

const (
	callTimeout = 10 * time.Second
	// keysLifetime is how long a key that the issuer has withdrawn may go on working.
	keysLifetime = 10 * time.Minute
	// Anyone can send a token that names an unknown key, so the calls that this causes are limited.
	callInterval = 5 * time.Second
	callBurst    = 10
)

// keys finds the issuer's key set. The library caches it, and reads it again on meeting a new key.
type keys struct {
	issuer    string
	client    *http.Client
	discovery *backend.Setup
	set       oidc.KeySet // Once that has succeeded.
}

func newKeys(issuer string, now func() time.Time) *keys {
	k := &keys{issuer: strings.TrimRight(issuer, "/"), client: &http.Client{
		Timeout: callTimeout, Transport: paced{rate.NewLimiter(rate.Every(callInterval), callBurst), now},
	}}
	k.discovery = backend.NewSetup(k.discover)
	return k
}

// verify returns the payload of a token that the issuer has signed.
func (k *keys) verify(ctx context.Context, signed *jose.JSONWebSignature) ([]byte, error) {
	if err := k.discovery.Ensure(ctx); err != nil {
		return nil, unavailable(err)
	}
	payload, err := k.set.VerifySignature(ctx, signed)
	switch {
	case err == nil:
		return payload, nil
	case fault.Is(err, fault.Unavailable), errors.Is(err, context.DeadlineExceeded):
		return nil, unavailable(err)
	default:
		return nil, refused("is not signed with any of its keys")
	}
}

func (k *keys) discover(ctx context.Context) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, k.issuer+oidc.DiscoveryEndpoint, nil)
	if err != nil {
		return err
	}
	var found oidc.DiscoveryConfiguration
	switch err := httphelper.HttpRequest(k.client, request, &found); {
	case err != nil:
		return err
	case strings.TrimRight(found.Issuer, "/") != k.issuer:
		return fmt.Errorf("its discovery names another issuer, %q", found.Issuer)
	case !strings.HasPrefix(found.JwksURI, "https://") && !strings.HasPrefix(found.JwksURI, request.URL.Scheme+"://"):
		return fmt.Errorf("its jwks_uri, %q, is not an HTTPS URL", found.JwksURI)
	}
	k.set = rp.NewRemoteKeySet(k.client, found.JwksURI, rp.CacheTTL(keysLifetime))
	return nil
}

func unavailable(cause error) error {
	if fault.Is(cause, fault.Unavailable) {
		return cause
	}
	return backend.Down("the outside issuer", cause)
}

// paced limits the calls to the issuer, and marks their failures, which say nothing against a token.
type paced struct {
	calls *rate.Limiter
	now   func() time.Time
}

func (p paced) RoundTrip(request *http.Request) (*http.Response, error) {
	if !p.calls.AllowN(p.now(), 1) {
		return nil, unavailable(nil)
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, unavailable(err)
	}
	if response.StatusCode >= http.StatusBadRequest {
		return nil, unavailable(errors.Join(errors.New(response.Status), response.Body.Close()))
	}
	return response, nil
}
