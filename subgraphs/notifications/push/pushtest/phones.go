package pushtest

import (
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/tidwall/gjson"
)

const (
	keyID, team, bundle     = "KEY1234567", "TEAM123456", "org.example.app"
	project, serviceAccount = "example", "push@example.invalid"
	bearer                  = "granted"
	maxBytes                = 4096
)

func verify(token string, key any, method string, options ...jwt.ParserOption) (*jwt.Token, jwt.MapClaims, error) {
	claims := jwt.MapClaims{}
	parsed, err := jwt.ParseWithClaims(token, claims, func(*jwt.Token) (any, error) { return key, nil }, append(options, jwt.WithValidMethods([]string{method}))...)
	return parsed, claims, err
}

func (s *Server) apns(w http.ResponseWriter, r *http.Request) {
	is, payload := s.check(), body(r)
	token, claims, err := verify(strings.TrimPrefix(r.Header.Get("Authorization"), "bearer "), s.apple.Public(), "ES256", jwt.WithIssuer(team))
	expiry, _ := strconv.ParseInt(r.Header.Get("Apns-Expiration"), 10, 64)
	if !keeps(w, is.NoError(err) && is.Equal(keyID, token.Header["kid"]), is.InDelta(time.Now().Unix(), claims["iat"], time.Hour.Seconds()),
		is.Equal(2, r.ProtoMajor), is.Regexp(`^([0-9a-f]{2})+$`, r.PathValue("token")), is.Greater(expiry, time.Now().Unix()),
		is.Equal(bundle, r.Header.Get("Apns-Topic")), is.Equal("alert", r.Header.Get("Apns-Push-Type")), is.LessOrEqual(len(r.Header.Get("Apns-Collapse-Id")), 64),
		is.LessOrEqual(len(payload), maxBytes), is.True(gjson.ValidBytes(payload) && gjson.GetBytes(payload, "aps.alert").Exists()),
	) {
		return
	}
	if reply := s.answer(w, r, r.PathValue("token"), payload, http.StatusOK); reply.Status != http.StatusOK {
		s.respond(w, reply.Status, map[string]any{"reason": reply.Reason, "timestamp": time.Now().UnixMilli()})
	}
}

// googleToken is RFC 7523's grant.
func (s *Server) googleToken(w http.ResponseWriter, r *http.Request) {
	is := s.check()
	r.Body = http.MaxBytesReader(w, r.Body, maxBytes)
	_, claims, err := verify(r.PostFormValue("assertion"), s.google.Public(), "RS256", jwt.WithIssuer(serviceAccount), jwt.WithAudience(s.URL+"/token"), jwt.WithExpirationRequired())
	if keeps(w, is.NoError(err), is.Equal("urn:ietf:params:oauth:grant-type:jwt-bearer", r.PostFormValue("grant_type")),
		is.Equal("https://www.googleapis.com/auth/firebase.messaging", claims["scope"]),
	) {
		s.respond(w, http.StatusOK, map[string]any{"access_token": bearer, "token_type": "Bearer", "expires_in": 3600})
	}
}

func (s *Server) fcm(w http.ResponseWriter, r *http.Request) {
	is, message := s.check(), gjson.GetBytes(body(r), "message")
	size, allText := 0, true
	for _, part := range []string{"notification", "data"} {
		for key, value := range message.Get(part).Map() {
			size, allText = size+len(key)+len(value.Str), allText && value.Type == gjson.String
		}
	}
	if !keeps(w, is.Equal("Bearer "+bearer, r.Header.Get("Authorization")), is.NotEmpty(message.Get("token").Str),
		is.LessOrEqual(size, maxBytes), is.True(allText), is.Regexp(`^\d+s$`, message.Get("android.ttl").Str),
	) {
		return
	}
	reply := s.answer(w, r, message.Get("token").Str, []byte(message.Raw), http.StatusOK)
	if reply.Status == http.StatusOK {
		s.respond(w, reply.Status, map[string]any{"name": "projects/" + project + "/messages/1"})
		return
	}
	details := []map[string]any{{"@type": "type.googleapis.com/google.firebase.fcm.v1.FcmError", "errorCode": reply.Reason}}
	if field, ok := strings.CutPrefix(reply.Reason, "INVALID_ARGUMENT "); ok { // And then the field that is at fault.
		details[0]["errorCode"] = "INVALID_ARGUMENT"
		details = append(details, map[string]any{"@type": "type.googleapis.com/google.rpc.BadRequest", "fieldViolations": []map[string]string{{"field": field}}})
	}
	s.respond(w, reply.Status, map[string]any{"error": map[string]any{"code": reply.Status, "message": "Refused.", "details": details}})
}
