package push

import (
	"context"
	"time"

	"tidings/internal/archive"
	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/subgraphs/notifications/delivery"
)

// exportedDevice leaves out the token, which is a credential.
type exportedDevice struct {
	SessionID id.ID            `json:"sessionId"`
	Service   delivery.Channel `json:"service"`
	CreatedAt time.Time        `json:"createdAt"`
}

type exportedPush struct {
	exportedDevice
	Kind       string         `json:"kind"`
	State      delivery.State `json:"state"`
	StatusCode int            `json:"statusCode,omitempty"`
	Attempts   int            `json:"attempts"`
}

// Export writes the viewer's registrations, and the records of pushes to them.
func (s *Service) Export(ctx context.Context, viewer auth.Viewer, w *archive.Writer) error {
	err := archive.List(w, "push-devices.json", func(string) (records []exportedDevice, _ string, _ error) {
		endpoints, err := s.deps.Deliveries.EndpointsOf(ctx, viewer.UserID)
		for _, e := range endpoints {
			records = append(records, exportedDevice{e.HolderID, e.Channel, e.Since})
		}
		return records, "", err
	})
	if err != nil {
		return err
	}
	return archive.List(w, "pushes.json", func(after string) (records []exportedPush, next string, _ error) {
		deliveries, err := s.deps.Deliveries.Deliveries(ctx, delivery.Filter{AccountID: viewer.UserID, Before: id.ID(after)}, sweepBatch)
		for _, d := range deliveries {
			if next = string(d.ID); d.Channel != delivery.Webhook {
				records = append(records, exportedPush{exportedDevice{d.HolderID, d.Channel, d.CreatedAt()}, d.Topic, d.State, d.StatusCode, d.Attempts})
			}
		}
		return records, next, err
	})
}
