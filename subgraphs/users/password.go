package users

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/sync/semaphore"
	"golang.org/x/text/unicode/norm"

	"tidings/internal/fault"
)

// cost is the argon2id parameters of one hash. Each hash records its own, so they can be raised.
type cost struct {
	memoryKiB, passes uint32
	lanes             uint8
}

const (
	costFormat = "m=%d,t=%d,p=%d"
	saltBytes  = 16
	keyBytes   = 32
)

// currentCost is OWASP's minimum for argon2id.
func currentCost() cost { return cost{memoryKiB: 19 * 1024, passes: 2, lanes: 1} }

func checkPassword(field, password string) error {
	const shortest, longest = 8, 256
	if n := utf8.RuneCountInString(password); n < shortest || n > longest {
		return fault.Invalid(field, "%s must be %d to %d characters long", field, shortest, longest)
	}
	return nil
}

// passwords hashes one password for each core at a time, which bounds the memory that it takes.
type passwords struct{ slots *semaphore.Weighted }

func newPasswords() passwords {
	return passwords{semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0)))}
}

// hash returns a PHC string.
func (p passwords) hash(ctx context.Context, password string) (string, error) {
	salt := make([]byte, saltBytes)
	_, _ = rand.Read(salt) // It never fails.
	return p.hashWith(ctx, password, salt, currentCost())
}

func (p passwords) hashWith(ctx context.Context, password string, salt []byte, c cost) (string, error) {
	if err := p.slots.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer p.slots.Release(1)
	// Keyboards differ in how they compose the same characters.
	key := argon2.IDKey(norm.NFKC.Bytes([]byte(password)), salt, c.passes, c.memoryKiB, c.lanes, keyBytes)
	return fmt.Sprintf("$argon2id$v=%d$"+costFormat+"$%s$%s", argon2.Version, c.memoryKiB, c.passes, c.lanes,
		base64.RawStdEncoding.EncodeToString(salt), base64.RawStdEncoding.EncodeToString(key)), nil
}

// matches takes as long without a hash as with one, so that timing tells nothing of which accounts exist.
func (p passwords) matches(ctx context.Context, password, hash string) (bool, error) {
	if hash == "" {
		_, err := p.hash(ctx, password)
		return false, err
	}
	parts := strings.Split(hash, "$")
	if len(parts) != 6 {
		return false, errors.New("the stored password hash is not a PHC string")
	}
	var c cost
	_, costErr := fmt.Sscanf(parts[3], costFormat, &c.memoryKiB, &c.passes, &c.lanes)
	salt, saltErr := base64.RawStdEncoding.DecodeString(parts[4])
	if err := errors.Join(costErr, saltErr); err != nil {
		return false, fmt.Errorf("read the stored password hash: %w", err)
	}
	again, err := p.hashWith(ctx, password, salt, c)
	return subtle.ConstantTimeCompare([]byte(again), []byte(hash)) == 1, err
}
