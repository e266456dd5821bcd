package mongo

import (
	"time"

	"tidings/internal/backup"
	"tidings/internal/mongodb"
	"tidings/subgraphs/media"
)

// expiring is media with the field that expiry keeps.
type expiring struct {
	Upload upload `bson:",inline"`
	Due    int64  `bson:"due,omitempty"`
}

// Backup implements backup.Store.
func (s *Store) Backup() backup.Part {
	return backup.Part{Archived: []string{"outbox", "media", "media_keys"}, Tables: []backup.AnyTable{
		s.Table(backup.MediaOutbox),
		mongodb.Table(mongodb.As[expiring](s.uploads), backup.MediaItems, expiring.record, restored),
		s.keys.Table(backup.MediaKeys),
	}}
}

func (e expiring) record() backup.Media {
	u, c := e.Upload, e.Upload.Content
	r := backup.Media{
		ID: u.ID, OwnerID: u.OwnerID, AltText: u.AltText, Status: string(c.Status), Failure: c.Failure, Percent: c.Percent, Kind: (*string)(c.Kind),
		Width: c.Width, Height: c.Height, DurationSeconds: c.DurationSeconds, BlurHash: c.BlurHash, Colour: c.Colour, Condemned: e.Due == condemned, Version: u.Version,
		Renditions: backup.Map(c.Files, func(f media.File) backup.Rendition { return backup.Rendition(f) }),
	}
	if e.Due > 0 {
		r.KeptUntil = time.UnixMilli(e.Due).UTC()
	}
	return r
}

func restored(r backup.Media) expiring {
	files := backup.Map(r.Renditions, func(f backup.Rendition) media.File { return media.File(f) })
	e := expiring{Due: max(r.KeptUntil.UnixMilli(), 0), Upload: upload{r.ID, r.OwnerID, r.AltText, content{
		media.Status(r.Status), r.Failure, (*media.Kind)(r.Kind), r.Width, r.Height, r.DurationSeconds, r.BlurHash, r.Colour, files, r.Percent,
	}, r.Version}}
	if r.Condemned {
		e.Due = condemned
	}
	return e
}

// Backup implements backup.Store.
func (s Uploads) Backup() backup.Part {
	return backup.Part{Archived: []string{"uploads", "upload_keys"}, Tables: []backup.AnyTable{
		mongodb.Table(s.records, backup.Uploads, func(d record) backup.Upload { return backup.Upload(d) }, func(r backup.Upload) record { return record(r) }),
		s.keys.Table(backup.UploadKeys),
	}}
}
