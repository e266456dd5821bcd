package mongo

import (
	"tidings/internal/backup"
	"tidings/internal/mongodb"
	"tidings/subgraphs/notifications/delivery"
)

// Backup implements backup.Store.
func (s *Store) Backup() backup.Part {
	return backup.Part{Archived: []string{"endpoints", "deliveries"}, Tables: []backup.AnyTable{
		mongodb.Table(s.endpoints, backup.Endpoints, func(d endpoint) backup.Endpoint {
			return backup.Endpoint{Key: d.Key, Channel: string(d.Channel), HolderID: d.HolderID, OwnerID: d.OwnerID, Address: d.Sealed, Since: d.Since}
		}, func(r backup.Endpoint) endpoint {
			return endpoint{r.Key, delivery.Channel(r.Channel), r.HolderID, r.OwnerID, r.Address, r.Since}
		}),
		mongodb.Table(s.deliveries, backup.Deliveries, func(d record) backup.Delivery {
			return backup.Delivery{
				ID: d.ID, Channel: string(d.Channel), EndpointKey: d.Endpoint, HolderID: d.HolderID, AccountID: d.AccountID, Topic: d.Topic, SubjectID: d.SubjectID,
				State: string(d.State), StatusCode: d.StatusCode, Reason: d.Reason, Attempts: d.Attempts, DueAt: d.Due, ExpiresAt: d.ExpiresAt, Version: d.Version,
			}
		}, func(r backup.Delivery) record {
			return record{
				r.ID, delivery.Channel(r.Channel), r.EndpointKey, r.HolderID, r.AccountID, r.Topic, r.SubjectID,
				delivery.State(r.State), r.StatusCode, r.Reason, r.Attempts, r.DueAt, r.ExpiresAt, r.Version,
			}
		}),
	}}
}
