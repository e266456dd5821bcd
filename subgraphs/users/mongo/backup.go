package mongo

import (
	"cmp"
	"context"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/auth"
	"tidings/internal/backup"
	"tidings/internal/id"
	"tidings/internal/idempotency"
	"tidings/internal/mongodb"
	"tidings/internal/text"
	"tidings/subgraphs/users"
	"tidings/subgraphs/users/partners"
)

// Backup implements backup.Store.
func (s *Store) Backup() backup.Part {
	return backup.Part{Archived: []string{"outbox", "accounts", "logins", "sessions", "partners", "documents", "usage"}, Tables: []backup.AnyTable{
		s.Table(backup.UsersOutbox),
		backup.Table[backup.Account]{Kind: backup.Accounts, Dump: s.dumpAccounts, Load: s.loadAccounts},
		mongodb.Table(s.sessions, backup.LoginSessions, func(d session) backup.LoginSession {
			return backup.LoginSession{
				ID: d.ID, AccountID: d.UserID, SessionEpoch: d.Epoch, Name: d.Name, PartnerID: d.ClientID, Scope: string(d.Scope), Device: d.Device, ResumeState: d.Resume,
				RefreshHash: d.Refresh.Hash, PreviousRefreshHash: d.Refresh.PreviousHash, RotatedAt: d.Refresh.RotatedAt, ExpiresAt: d.Refresh.ExpiresAt, IdempotencyKey: string(d.Key),
			}
		}, func(r backup.LoginSession) session {
			return session{
				r.ID, r.AccountID, r.SessionEpoch, r.Name, r.PartnerID, auth.Scope(r.Scope), r.ResumeState, r.Device,
				refresh{r.RefreshHash, r.PreviousRefreshHash, r.RotatedAt, r.ExpiresAt}, idempotency.Key(r.IdempotencyKey),
			}
		}),
		mongodb.Table(s.partners, backup.Partners, func(d partner) backup.Partner {
			return backup.Partner{
				ID: d.ID, Name: d.Name, FirstParty: d.FirstParty, Scopes: d.Scopes, QuotaPoints: d.Points, QuotaWindow: d.Window, App: backup.App(d.App), Version: d.Version,
				Secrets: backup.Map(d.Secrets, func(s partners.Secret) backup.PartnerSecret { return backup.PartnerSecret(s) }),
			}
		}, func(r backup.Partner) partner {
			secrets := backup.Map(r.Secrets, func(s backup.PartnerSecret) partners.Secret { return partners.Secret(s) })
			return partner{r.Name, r.ID, r.FirstParty, r.Scopes, r.QuotaPoints, r.QuotaWindow, secrets, r.Version, app(r.App)}
		}),
		mongodb.Table(s.documents, backup.Operations, func(d document) backup.Operation {
			partner, _, _ := strings.Cut(d.Key, "/")
			return backup.Operation{PartnerID: id.ID(partner), DocumentID: d.ID, Name: d.Name, Text: d.Text}
		}, func(r backup.Operation) document {
			return document{documentKey(r.PartnerID, r.DocumentID), r.DocumentID, r.Name, r.Text}
		}),
		mongodb.Table(mongodb.As[mongodb.Keyed[usage]](s.usage), backup.Usages, func(d mongodb.Keyed[usage]) backup.Usage {
			u := d.Document
			writer := strings.TrimSuffix(strings.TrimPrefix(d.Key, u.Day+"/"+string(u.Partner)+"/"), "/"+u.Operation)
			return backup.Usage{Day: u.Day, PartnerID: u.Partner, Operation: u.Operation, Process: writer, Requests: u.Requests, Cost: u.Cost, Refused: u.Refused}
		}, func(r backup.Usage) mongodb.Keyed[usage] {
			u := usage{r.Day, r.PartnerID, r.Operation, r.Requests, r.Cost, r.Refused}
			return mongodb.Keyed[usage]{Key: usageKey(r.Process, partners.Usage(u)), Document: u}
		}),
	}}
}

// dumpAccounts takes the keys from the logins, where an account from before emails were encrypted has its only one.
func (s *Store) dumpAccounts(ctx context.Context, emit func(backup.Account) error) error {
	return s.accounts.Pages(ctx, func(accounts []account) error {
		logins, err := s.logins.Find(ctx, bson.M{"user": mongodb.In(id.Each(accounts, func(a account) id.ID { return a.Profile.ID }))})
		keys := map[login]string{}
		for _, l := range logins {
			keys[login{UserID: l.UserID, Handle: l.Handle}] = l.Key
		}
		for i := 0; i < len(accounts) && err == nil; i++ {
			a, p := accounts[i], accounts[i].Profile
			err = emit(backup.Account{
				ID: p.ID, Handle: p.Handle, HandleKey: cmp.Or(keys[login{UserID: p.ID, Handle: true}], text.HandleKey(p.Handle)),
				DisplayName: p.DisplayName, Bio: p.Bio, AvatarID: p.AvatarID, Private: p.Private, Role: string(p.Role), Standing: string(p.Standing),
				Email: p.StoredEmail, EmailKey: cmp.Or(a.EmailKey, keys[login{UserID: p.ID}]), EmailVerified: p.EmailVerified, MailedAt: a.MailedAt,
				PasswordHash: a.PasswordHash, TwoFactor: p.TwoFactor, TOTPSecret: a.Factor.Secret, TOTPLastStep: a.Factor.LastStep, RecoveryHashes: a.Factor.Recovery,
				SessionEpoch: p.Epoch, Version: p.Version,
			})
		}
		return err
	})
}

// loadAccounts gives a handle that two accounts have to the later, since only erasure frees one, and an email to the earlier.
func (s *Store) loadAccounts(ctx context.Context, records []backup.Account) error {
	var logins []mongodb.Update
	for _, r := range records {
		logins = append(logins, mongodb.Update{Filter: bson.M{"_id": r.HandleKey}, Change: bson.M{"$set": login{r.HandleKey, r.ID, true}}, Upsert: true})
		if r.EmailKey != "" {
			logins = append(logins, mongodb.Update{Filter: bson.M{"_id": r.EmailKey}, Change: bson.M{"$setOnInsert": login{r.EmailKey, r.ID, false}}, Upsert: true})
		}
	}
	if err := s.logins.UpdateAll(ctx, logins); err != nil {
		return err
	}
	return s.accounts.Put(ctx, backup.Map(records, func(r backup.Account) account {
		return account{profile{
			ID: r.ID, Handle: r.Handle, DisplayName: r.DisplayName, Bio: r.Bio, AvatarID: r.AvatarID, Private: r.Private, StoredEmail: r.Email,
			EmailVerified: r.EmailVerified, TwoFactor: r.TwoFactor, Role: auth.Role(r.Role), Standing: users.Standing(r.Standing), Epoch: r.SessionEpoch, Version: r.Version,
		}, r.EmailKey, r.PasswordHash, factor{r.TOTPSecret, r.TOTPLastStep, r.RecoveryHashes}, r.MailedAt}
	}))
}
