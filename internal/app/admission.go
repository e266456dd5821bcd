package app

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"tidings/gateway"
	"tidings/internal/auth"
	"tidings/internal/device"
	"tidings/internal/fault"
	"tidings/internal/telemetry"
	"tidings/internal/text"
)

const maxAgent = 200

type (
	callerKey struct{}
	passKey   struct{}
)

// pass is what is known of an admitted token, beside its viewer.
type pass struct {
	expiry time.Time
	// metered is whether it runs only its client's approved operations, under that one's quota.
	metered bool
}

func passFrom(ctx context.Context) pass {
	p, _ := ctx.Value(passKey{}).(pass)
	return p
}

func withCaller(ctx context.Context, caller gateway.Caller, declared device.Device) context.Context {
	return device.With(context.WithValue(ctx, callerKey{}, caller), declared.Over(device.FromHeaders(caller.Header)))
}

// admit returns a context that carries a caller's viewer and device.
func (a *App) admit(ctx context.Context, caller gateway.Caller) (context.Context, error) {
	declared, deviceErr := device.FromInit(caller.Init)
	token, tokenErr := auth.Bearer(caller.Header)
	if err := cmp.Or(tokenErr, deviceErr); err != nil {
		return nil, err
	}
	ctx = auth.WithOrigin(withCaller(ctx, caller, declared), a.origin(caller))
	if token == "" {
		return ctx, nil
	}
	viewer, p, err := a.admitToken(ctx, token)
	if err != nil {
		return nil, err
	}
	return context.WithValue(auth.With(ctx, viewer), passKey{}, p), nil
}

// admitToken returns the viewer of a token whose client and account, where it has them, are both in order.
func (a *App) admitToken(ctx context.Context, token string) (viewer auth.Viewer, p pass, err error) {
	viewer, p.expiry, err = a.services.tokens.Verify(token)
	if issuer := a.services.oauth.outside; err != nil && issuer != nil && issuer.Named(token) {
		viewer, p.expiry, err = issuer.Verify(ctx, token)
	}
	if err == nil && viewer.ClientID != "" {
		viewer, p.metered, err = a.services.partners.Admit(ctx, viewer)
	}
	if err == nil && !viewer.Partner() {
		viewer, err = a.services.users.Admit(ctx, viewer)
	}
	return viewer, p, err
}

// sustain returns the context of an admitted caller's stream, which ends when their token stops working.
func (a *App) sustain(ctx context.Context) context.Context {
	viewer, expiry := auth.From(ctx), passFrom(ctx).expiry
	if viewer.ClientID != "" {
		ctx = a.services.partners.WhileAdmitted(ctx, viewer, expiry)
	}
	if viewer.SignedIn() {
		ctx = a.services.users.WhileSignedIn(ctx, viewer, expiry)
	}
	return ctx
}

// frugal reports whether a stream's device is on a slow or metered link, as its login session now says.
func (a *App) frugal(ctx context.Context) bool {
	var session device.Device
	if viewer := auth.From(ctx); viewer.SessionID != "" {
		// A keep-alive is waiting, and does no harm if the answer is wrong.
		ctx, cancel := context.WithTimeout(ctx, checkTimeout)
		defer cancel()
		session, _ = a.services.users.Device(ctx, viewer)
	}
	return device.From(ctx).Over(session).Frugal()
}

// admitted is admit for the routes that the gateway does not serve. So a subgraph checks the token
// itself, and takes nobody's word for who the viewer is.
func (a *App) admitted(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, err := a.admit(r.Context(), gateway.Caller{Header: r.Header, RemoteAddr: r.RemoteAddr})
		if err != nil {
			fault.Respond(w, r, a.Log, err)
			return
		}
		// This is how gqlgen's transports tell a stream.
		if r.Header.Get("Upgrade") != "" || strings.Contains(r.Header.Get("Accept"), "text/event-stream") {
			ctx = a.sustain(ctx)
		}
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

// admitToGateway is admit with the gateway's kind of error.
func (a *App) admitToGateway(ctx context.Context, caller gateway.Caller) (context.Context, error) {
	admitted, err := a.admit(ctx, caller)
	if err != nil {
		return nil, a.refusal(ctx, err)
	}
	return admitted, nil
}

func (a *App) refusal(ctx context.Context, err error) *gateway.Refusal {
	code := fault.Public(err).Code
	return &gateway.Refusal{Status: code.Status(), Code: string(code), Message: fault.Present(ctx, a.Log, err).Message}
}

// forward returns the headers from which a remote subgraph admits the same caller.
func forward(ctx context.Context) http.Header {
	header := http.Header{}
	if caller, _ := ctx.Value(callerKey{}).(gateway.Caller); caller.Header.Get("Authorization") != "" {
		header.Set("Authorization", caller.Header.Get("Authorization"))
	}
	if origin := auth.OriginFrom(ctx); origin.Address.IsValid() {
		header.Set("X-Forwarded-For", origin.Address.String())
		header.Set("User-Agent", text.Label(origin.Agent, maxAgent))
	}
	device.From(ctx).SetHeaders(header)
	telemetry.Forward(ctx, header)
	return header
}
