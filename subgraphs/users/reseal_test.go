package users_test

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"os"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.mongodb.org/mongo-driver/v2/bson"
	"golang.org/x/crypto/argon2"

	"tidings/internal/auth"
	"tidings/internal/bus"
	"tidings/internal/contract"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/mongodb/mongotest"
	"tidings/internal/secrets"
	"tidings/internal/sqlitedb"
	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/internal/vault"
	"tidings/subgraphs/users"
	"tidings/subgraphs/users/mongo"
	"tidings/subgraphs/users/sqlite"
)

const (
	password    = "a test password"
	oldAccounts = 120 // More than one batch.
	oldToken    = "ses_1.ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

type stores interface {
	users.Store
	users.SessionStore
}

func serviceOn(store stores, keys secrets.Secrets) *users.Service {
	return users.New(deps(store, keys))
}

func deps(store stores, keys secrets.Secrets) users.Deps {
	return users.Deps{
		Store: store, Sessions: store, Tokens: auth.NewTokens(keys.Root, time.Minute, time.Now), Vault: vault.New(keys.DataKeys(), time.Now),
		Keys: users.Keys{Refresh: keys.Root, Links: keys.Root, Index: keys.Root}, Bus: bus.NewLocal(), IDs: id.NewSource(time.Now), Now: time.Now,
	}
}

// cheapHash is of the test's password, at a cost that lets a test make many attempts.
func cheapHash() string {
	encode := base64.RawStdEncoding.EncodeToString
	return "$argon2id$v=19$m=8,t=1,p=1$" + encode([]byte("saltsalt")) + "$" + encode(argon2.IDKey([]byte(password), []byte("saltsalt"), 1, 8, 1, 32))
}

func oldAccount(n int) (user, handle, email, emailKey string) {
	return fmt.Sprint("usr_", n), fmt.Sprint("user", n), fmt.Sprintf("User%d@example.org", n), fmt.Sprintf("user%d@example.org", n)
}

// These two hold accounts and a session in the first format, which had plain emails.

func firstSQLite(t *testing.T) stores {
	const first = "migrations/0001_users.sql"
	return sqlitetest.Store(t, func(ctx context.Context, db *sqlitedb.DB) (*sqlite.Store, error) {
		require.NoError(t, db.Migrate(ctx, "users", fstest.MapFS{first: {Data: contract.Must(os.ReadFile("sqlite/" + first))(t)}}, "migrations"))
		for n := range oldAccounts {
			user, handle, email, key := oldAccount(n)
			contract.Must(db.Exec(ctx, "INSERT INTO users VALUES (?1, ?2, ?2, ?2, '', '', ?3, ?4, ?5, 1)", user, handle, email, key, cheapHash()))(t)
		}
		contract.Must(db.Exec(ctx, "INSERT INTO sessions VALUES ('ses_1', 'usr_1', '{}', ?, '', 0, ?)",
			fmt.Sprintf("%x", sha256.Sum256([]byte(oldToken))), time.Now().Add(time.Hour).UnixMilli()))(t)
		return sqlite.Open(ctx, db)
	})
}

func firstMongo(t *testing.T) stores {
	site := mongotest.New(t)
	var accounts, logins []bson.M
	for n := range oldAccounts {
		user, handle, email, key := oldAccount(n)
		accounts = append(accounts, bson.M{
			"_id": user, "handle": handle, "displayName": handle, "bio": "", "email": email, "avatar": "", "version": 1, "passwordHash": cheapHash(),
		})
		logins = append(logins, bson.M{"_id": handle, "user": user, "handle": true}, bson.M{"_id": key, "user": user, "handle": false})
	}
	for name, documents := range map[string][]bson.M{"accounts": accounts, "logins": logins, "sessions": {{
		"_id": "ses_1", "user": "usr_1", "device": bson.M{},
		"refresh": bson.M{"hash": fmt.Sprintf("%x", sha256.Sum256([]byte(oldToken))), "expiresAt": time.Now().Add(time.Hour)},
	}}} {
		contract.Must(site.Raw.Collection(name).InsertMany(t.Context(), documents))(t)
	}
	return mongo.New(site.Open(t))
}

func TestPlainEmailsAreSealedAndThenRotatedThroughInterruptions(t *testing.T) {
	for name, open := range map[string]func(*testing.T) stores{"sqlite": firstSQLite, "mongo": firstMongo} {
		t.Run(name, func(t *testing.T) {
			ctx, store, keys := t.Context(), open(t), secrets.New()
			whole := func(service *users.Service) {
				t.Helper()
				for n := 0; n < oldAccounts; n += 7 {
					user, _, email, _ := oldAccount(n)
					assert.EqualValues(t, user, contract.Must(service.Prove(ctx, email, users.Proof{Password: password}))(t).UserID)
					assert.Equal(t, email, contract.Must(service.Email(contract.Must(service.Read(ctx, []id.ID{id.ID(user)}))(t)[id.ID(user)]))(t))
					_, err := service.SignUp(ctx, users.Applicant{Handle: "late", Password: password, Email: email})
					assert.True(t, fault.Is(err, fault.Conflict), err)
				}
			}
			whole(serviceOn(store, keys))

			for _, keys = range []secrets.Secrets{keys, keys.Rotate(time.Now())} {
				service := serviceOn(store, keys)
				interrupted, interrupt := context.WithCancel(ctx)
				require.Error(t, service.Reseal(interrupted, func(int) { interrupt() }))
				require.False(t, contract.Must(service.Sealed(ctx))(t))
				whole(service)

				require.NoError(t, service.Reseal(ctx, func(int) {}))
				require.True(t, contract.Must(service.Sealed(ctx))(t))
			}

			service := serviceOn(store, keys.Retire())
			whole(service)
			assert.Empty(t, contract.Must(store.Owners(ctx, []string{"user1@example.org"}))(t))
			assert.EqualValues(t, "usr_1", contract.Must(service.Refresh(ctx, oldToken, ""))(t).User.ID)
		})
	}
}

func TestASealedEmailIsUniqueInEveryFormUnlessTwoAlreadyClashed(t *testing.T) {
	ctx, store := t.Context(), firstSQLite(t)
	emails := map[id.ID]string{"usr_1": "straße@example.org", "usr_2": "maße@example.org", "usr_3": "masse@example.org"}
	for user, email := range emails {
		account := contract.Must(store.Account(ctx, user))(t)
		account.StoredEmail, account.EmailKey = email, email
		require.True(t, contract.Must(store.Save(ctx, *account))(t))
	}
	service := serviceOn(store, secrets.New())

	require.NoError(t, service.Reseal(ctx, func(int) {}))

	for user, email := range emails {
		assert.Equal(t, user, contract.Must(service.Prove(ctx, email, users.Proof{Password: password}))(t).UserID)
	}
	_, err := service.SignUp(ctx, users.Applicant{Handle: "late", Password: password, Email: "STRASSE@example.org"})
	assert.True(t, fault.Is(err, fault.Conflict), err)
}
