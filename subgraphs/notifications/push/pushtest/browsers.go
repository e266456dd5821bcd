package pushtest

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"net/http"
	"strings"

	"github.com/golang-jwt/jwt/v5"

	"tidings/internal/contract"
)

const contact = "operator@example.org"

type browser struct {
	key       *ecdh.PrivateKey
	auth      []byte
	serverKey string
}

// Subscribe does what PushManager.subscribe does, for the site that has an applicationServerKey.
func (s *Server) Subscribe(name, serverKey string) (endpoint, p256dh, auth string) {
	b := browser{contract.Must(ecdh.P256().GenerateKey(rand.Reader))(s.t), []byte(rand.Text()[:16]), serverKey}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.browsers[name] = b
	return s.URL + "/browser/" + name, base64.RawURLEncoding.EncodeToString(b.key.PublicKey().Bytes()), base64.RawURLEncoding.EncodeToString(b.auth)
}

func (s *Server) webPush(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	b, known := s.browsers[r.PathValue("name")]
	s.mu.Unlock()
	is, encrypted := s.check(), body(r)
	token, named, _ := strings.Cut(strings.TrimPrefix(r.Header.Get("Authorization"), "vapid t="), ", k=")
	point, _ := base64.RawURLEncoding.DecodeString(named)
	key, err := ecdsa.ParseUncompressedPublicKey(elliptic.P256(), point)
	if !keeps(w, is.True(known), is.NoError(err), is.Equal(b.serverKey, named)) {
		return
	}
	_, _, forged := verify(token, key, "ES256", jwt.WithAudience(s.URL), jwt.WithSubject("mailto:"+contact), jwt.WithExpirationRequired())
	payload, err := b.decrypt(encrypted)
	if keeps(w, is.NoError(forged), is.NoError(err), is.LessOrEqual(len(encrypted), maxBytes), is.Equal("aes128gcm", r.Header.Get("Content-Encoding")),
		is.Regexp(`^\d+$`, r.Header.Get("TTL")), is.Regexp(`^[\w-]{0,32}$`, r.Header.Get("Topic")),
	) {
		w.WriteHeader(s.answer(w, r, r.PathValue("name"), payload, http.StatusCreated).Status)
	}
}

// decrypt opens the single record of RFC 8188 with the keys of RFC 8291.
func (b browser) decrypt(body []byte) ([]byte, error) {
	const header = 16 + 4 + 1 + 65
	if len(body) < header || body[20] != 65 || int(binary.BigEndian.Uint32(body[16:])) <= len(body)-header {
		return nil, errors.New("it is not one record under a P-256 key")
	}
	salt, sender := body[:16], body[21:header]
	public, err := ecdh.P256().NewPublicKey(sender)
	if err != nil {
		return nil, err
	}
	shared, err := b.key.ECDH(public)
	derive := func(secret, salt []byte, info string, length int) []byte {
		key, failure := hkdf.Key(sha256.New, secret, salt, info, length)
		err = errors.Join(err, failure)
		return key
	}
	material := derive(shared, b.auth, "WebPush: info\x00"+string(b.key.PublicKey().Bytes())+string(sender), 32)
	nonce := derive(material, salt, "Content-Encoding: nonce\x00", 12)
	block, failure := aes.NewCipher(derive(material, salt, "Content-Encoding: aes128gcm\x00", 16))
	if err := errors.Join(err, failure); err != nil {
		return nil, err
	}
	gcm, err := cipher.NewGCM(block)
	if err != nil {
		return nil, err
	}
	padded, err := gcm.Open(nil, nonce, body[header:], nil)
	payload, last := bytes.CutSuffix(bytes.TrimRight(padded, "\x00"), []byte{2})
	if err == nil && !last {
		err = errors.New("the record has no final delimiter")
	}
	return payload, err
}
