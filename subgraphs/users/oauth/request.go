package oauth

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"

	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/subgraphs/users/partners"
)

// maxEcho bounds the state and the nonce, which an app gets back.
const maxEcho = 4 << 10

// Request is an app's valid request for authorization. The pages carry it from one form to the next.
type Request struct {
	Seed        string // Its one code derives from this.
	ClientID    id.ID
	Title       string
	RedirectURI string
	Scope       auth.Scope
	Challenge   string
	State       string
	Nonce       string
	// Consent is whether the user must be asked, and not only sign in.
	Consent bool
}

// Begin checks the parameters of an authorization request. It refuses with an error if the app cannot
// be told, and otherwise with a URL to send the browser back to.
//
// The library's own endpoint is not used: it answers browsers in JSON, and its refusals lack iss.
func (s *Service) Begin(ctx context.Context, form url.Values) (request Request, back string, err error) {
	request = Request{
		Seed: rand.Text(), RedirectURI: form.Get("redirect_uri"), Challenge: form.Get("code_challenge"), State: form.Get("state"), Nonce: form.Get("nonce"),
	}
	app, err := s.app(ctx, id.ID(form.Get("client_id")), request.RedirectURI)
	if err != nil {
		return Request{}, "", err
	}
	prompts := strings.Fields(form.Get("prompt"))
	request.ClientID, request.Title = app.ID, cmp.Or(app.App.Title, app.Name)
	request.Consent = !app.FirstParty || slices.Contains(prompts, oidc.PromptConsent)
	// OpenID Connect has unknown scopes passed over.
	request.Scope = auth.ScopeOf(cmp.Or(form.Get("scope"), auth.ScopeRead)).Within(auth.UserScopes)
	if refusal := cmp.Or(checkParameters(form), checkScope(request.Scope, app.Scope().Within(auth.UserScopes)), checkPrompts(prompts)); refusal != nil {
		return Request{}, s.refusal(request, refusal), nil
	}
	return request, "", nil
}

func (s *Service) app(ctx context.Context, client id.ID, redirectURI string) (*partners.Partner, error) {
	app, err := s.deps.Partners.Client(ctx, client)
	switch {
	case app == nil:
		return nil, cmp.Or(err, fault.Invalid("client_id", "the app that sent you here is not known to this site: its client_id is wrong, or has been revoked"))
	case !app.App.Redirects(redirectURI):
		return nil, fault.Invalid("redirect_uri", "the app that sent you here gave a redirect_uri that is not registered for it")
	}
	return app, nil
}

func checkParameters(form url.Values) *oidc.Error {
	invalid := oidc.ErrInvalidRequest().WithDescription
	for name, values := range form {
		if len(values) > 1 && name != "resource" { // RFC 8707 repeats that one.
			return invalid("no parameter may be given twice")
		}
	}
	digest, _ := base64.RawURLEncoding.DecodeString(form.Get("code_challenge"))
	_, badAge := strconv.ParseUint(cmp.Or(form.Get("max_age"), "0"), 10, 64)
	unfit := func(name string) bool { return len(form.Get(name)) > maxEcho || !utf8.ValidString(form.Get(name)) }
	switch {
	case form.Get("request") != "":
		return oidc.ErrRequestNotSupported()
	case form.Get("request_uri") != "":
		return &oidc.Error{ErrorType: "request_uri_not_supported"}
	case form.Get("response_type") == "":
		return invalid("response_type must be code")
	case form.Get("response_type") != string(oidc.ResponseTypeCode):
		return &oidc.Error{ErrorType: "unsupported_response_type", Description: "response_type must be code"}
	case cmp.Or(form.Get("response_mode"), "query") != "query":
		return invalid("response_mode must be query")
	case form.Get("code_challenge_method") != string(oidc.CodeChallengeMethodS256) || len(digest) != sha256.Size:
		return invalid("PKCE is required: send a code_challenge, with code_challenge_method=S256")
	case badAge != nil:
		return invalid("max_age must be a number of seconds")
	case unfit("state") || unfit("nonce"):
		return invalid("state and nonce must be UTF-8, of at most %d bytes", maxEcho)
	}
	return nil
}

func checkScope(asked, allowed auth.Scope) *oidc.Error {
	if asked == "" || !allowed.Covers(asked) {
		return oidc.ErrInvalidScope().WithDescription("the scopes that can be asked for here are: %s", allowed)
	}
	return nil
}

// checkPrompts has little to do. No browser stays signed in, so each request gets a fresh login, which
// is all that max_age and the other prompts can ask for.
func checkPrompts(prompts []string) *oidc.Error {
	if _, err := op.ValidateAuthReqPrompt(prompts, nil); err != nil {
		return oidc.ErrInvalidRequest().WithDescription("prompt=none goes with no other prompt")
	}
	if slices.Contains(prompts, oidc.PromptNone) {
		return oidc.ErrLoginRequired().WithDescription("this site keeps no browser signed in")
	}
	return nil
}

// Deny returns the URL that tells an app that its user has said no.
func (s *Service) Deny(ctx context.Context, request Request) (string, error) {
	if _, err := s.app(ctx, request.ClientID, request.RedirectURI); err != nil {
		return "", err
	}
	return s.refusal(request, &oidc.Error{ErrorType: oidc.AccessDenied, Description: "the user said no"}), nil
}

func (s *Service) refusal(request Request, err *oidc.Error) string {
	return s.response(request, url.Values{"error": {string(err.ErrorType)}, "error_description": {cmp.Or(err.Description, "this site does not support that")}})
}

// response names the issuer, so that an app with several can tell which has answered (RFC 9207).
func (s *Service) response(request Request, parameters url.Values) string {
	if parameters.Set("iss", s.deps.Issuer); request.State != "" {
		parameters.Set("state", request.State)
	}
	if strings.Contains(request.RedirectURI, "?") {
		return request.RedirectURI + "&" + parameters.Encode()
	}
	return request.RedirectURI + "?" + parameters.Encode()
}
