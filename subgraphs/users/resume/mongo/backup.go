package mongo

import (
	"tidings/internal/backup"
	"tidings/internal/mongodb"
	"tidings/subgraphs/users/resume"
)

// Backup implements backup.Store. A restored session has no holder until its client connects.
func (s *Store) Backup() backup.Part {
	return backup.Part{Archived: []string{"mqtt_sessions"}, Tables: []backup.AnyTable{
		mongodb.Table(s.sessions, backup.MQTTSessions, func(d session) backup.MQTTSession {
			return backup.MQTTSession{AccountID: d.Account, PartnerID: d.App, ClientID: d.Client, State: d.State, UsedAt: d.Used}
		}, func(r backup.MQTTSession) session {
			key := resume.Key{Owner: resume.Owner{Account: r.AccountID, App: r.PartnerID}, Client: r.ClientID}
			return session{name(key), r.AccountID, r.PartnerID, r.ClientID, r.State, r.UsedAt}
		}),
	}}
}
