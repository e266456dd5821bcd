// Package pushtest owns a loopback server that stands where APNs, FCM, a browser's push service and a
// partner would. It is written from their published protocols, and shares no code with their clients.
package pushtest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
)

// Reply is how the server answers a request that keeps to its protocol.
type Reply struct {
	Status     int    // 0 is the protocol's success.
	Reason     string // APNs's reason, or FCM's errorCode.
	RetryAfter string
	Hang       bool // Until the caller gives up.
}

// Request is one that kept to its protocol.
type Request struct {
	Header  http.Header
	Payload []byte // Decrypted. For FCM, the message.
}

// Server is all four services. A request that breaks a protocol fails the test.
type Server struct {
	URL string
	// Flags set a site up for it.
	Flags []string

	t      testing.TB
	apple  *ecdsa.PrivateKey
	google *rsa.PrivateKey

	mu       sync.Mutex
	replies  map[string]Reply
	requests map[string][]Request
	browsers map[string]browser
}

// Start returns a Server that stops with the test.
func Start(t testing.TB) *Server {
	s := &Server{
		t: t, replies: map[string]Reply{}, requests: map[string][]Request{}, browsers: map[string]browser{},
		apple: contract.Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))(t), google: contract.Must(rsa.GenerateKey(rand.Reader, 2048))(t),
	}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /3/device/{token}", s.apns)
	mux.HandleFunc("POST /token", s.googleToken)
	mux.HandleFunc("POST /v1/projects/"+project+"/messages:send", s.fcm)
	mux.HandleFunc("POST /browser/{name}", s.webPush)
	mux.HandleFunc("/hook/{name}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Location", "/hook/elsewhere")
		w.WriteHeader(s.answer(w, r, r.PathValue("name"), body(r), http.StatusNoContent).Status)
	})
	server := httptest.NewUnstartedServer(mux)
	server.EnableHTTP2 = true
	server.StartTLS()
	t.Cleanup(server.Close)

	write := func(content []byte) string {
		path := filepath.Join(t.TempDir(), "key")
		require.NoError(t, os.WriteFile(path, content, 0o600))
		return path
	}
	private := func(key any) []byte {
		return pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: contract.Must(x509.MarshalPKCS8PrivateKey(key))(t)})
	}
	authority := write(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	account := contract.Must(json.Marshal(map[string]string{
		"type": "service_account", "project_id": project, "client_email": serviceAccount, "private_key": string(private(s.google)), "token_uri": server.URL + "/token",
	}))(t)
	s.URL, s.Flags = server.URL, []string{
		"--push-apns-url", server.URL, "--push-apns-key-file", write(private(s.apple)), "--push-apns-key-id", keyID, "--push-apns-team-id", team, "--push-apns-topic", bundle,
		"--push-fcm-url", server.URL, "--push-fcm-key-file", write(account), "--push-contact", contact,
		"--push-tls-ca-file", authority, "--push-allow-network", "127.0.0.1/32", "--webhook-tls-ca-file", authority, "--webhook-allow-network", "127.0.0.1/32",
	}
	return s
}

// Hook returns the URL of a partner's receiver. Every answer of its names /hook/elsewhere as its Location.
func (s *Server) Hook(name string) string { return s.URL + "/hook/" + name }

// Reply sets the answer for a token, or for the name of a browser or a hook.
func (s *Server) Reply(to string, reply Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replies[to] = reply
}

// Requests returns those that have come for it, whatever they were answered.
func (s *Server) Requests(to string) []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests[to])
}

func (s *Server) answer(w http.ResponseWriter, r *http.Request, to string, payload []byte, success int) Reply {
	s.mu.Lock()
	reply := s.replies[to]
	s.requests[to] = append(s.requests[to], Request{r.Header.Clone(), payload})
	s.mu.Unlock()
	if reply.Hang {
		<-r.Context().Done()
	}
	if reply.RetryAfter != "" {
		w.Header().Set("Retry-After", reply.RetryAfter)
	}
	if reply.Status == 0 {
		reply.Status = success
	}
	return reply
}

func body(r *http.Request) []byte {
	read, _ := io.ReadAll(r.Body) // One that is cut short fails the checks.
	return read
}

// keeps reports whether all of a protocol's checks held, and otherwise refuses the request.
func keeps(w http.ResponseWriter, checks ...bool) bool {
	if slices.Contains(checks, false) {
		w.WriteHeader(http.StatusBadRequest)
		return false
	}
	return true
}

func (s *Server) respond(w http.ResponseWriter, status int, value map[string]any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // The caller may have gone.
}

func (s *Server) check() *assert.Assertions { return assert.New(s.t) }
