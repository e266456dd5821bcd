package activemq

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-stomp/stomp/v3"

	"tidings/internal/events"
	"tidings/internal/id"
)

// markerHeader is on the message with which exhume marks the end of the dead letters.
const markerHeader = "marker"

// letter is the body of a dead letter. A cause can be too long for a header.
type letter struct {
	Consumer string `json:"consumer"`
	Cause    string `json:"cause"`
	Body     string `json:"body"` // Text, since it may not be JSON.
}

func (q *Queue) deadParcel(consumer string, body []byte, cause string) parcel {
	encoded, _ := json.Marshal(letter{consumer, cause, string(body)}) // Strings always encode.
	return parcel{queue: q.names.dead(), body: encoded}
}

func readLetter(message *stomp.Message) letter {
	var l letter
	if err := json.Unmarshal(message.Body, &l); err != nil || l.Consumer == "" {
		return letter{Cause: "the message is not a dead letter"}
	}
	return l
}

// DeadLetters implements events.Queue. The broker shows no more than its maxBrowsePageSize.
func (q *Queue) DeadLetters(ctx context.Context, limit int) ([]events.DeadLetter, error) {
	s, err := q.dialer.dial(ctx)
	if err != nil {
		return nil, down(err)
	}
	defer s.close()
	browsed, err := s.subscribe(ctx, destination(q.names.dead()), stomp.AckAuto, batchSize, "browser", "true", "selector", markerHeader+" IS NULL")
	if err != nil {
		return nil, down(err)
	}
	var letters []events.DeadLetter
	for len(letters) < limit {
		message, err := await(ctx, s, browsed)
		if err != nil {
			return nil, down(err)
		}
		if message.Header.Get("browser") == "end" {
			break
		}
		l := readLetter(message)
		dead := events.DeadLetter{Message: events.Message{Consumer: l.Consumer}, Cause: l.Cause}
		_ = json.Unmarshal([]byte(l.Body), &dead.Event) // If it is unreadable, the cause says so.
		letters = append(letters, dead)
	}
	return letters, nil
}

// Replay implements events.Queue.
func (q *Queue) Replay(ctx context.Context) (int, error) {
	return q.exhume(ctx, func(l letter) (parcel, bool) { return q.readyParcel(l.Consumer, []byte(l.Body), 1), true })
}

// Redact implements events.Queue. A message cannot be edited where it lies, so all are buried again.
func (q *Queue) Redact(ctx context.Context, account id.ID) error {
	_, err := q.exhume(ctx, func(l letter) (parcel, bool) {
		body, kept := []byte(l.Body), true
		if strings.Contains(l.Body, string(account)) {
			var event events.Event
			if json.Unmarshal(body, &event) != nil {
				return parcel{}, false
			}
			event, kept = event.Without(account)
			body, _ = json.Marshal(event) // It has just been decoded.
		}
		return q.deadParcel(l.Consumer, body, strings.ReplaceAll(l.Cause, string(account), "")), kept
	})
	return err
}

// exhume replaces each dead letter with a parcel or with nothing, and counts the parcels. It sends a
// marker after the letters and takes all that come before it, so it ends even while they are being buried again.
func (q *Queue) exhume(ctx context.Context, convert func(letter) (parcel, bool)) (int, error) {
	s, err := q.dialer.dial(ctx)
	if err != nil {
		return 0, down(err)
	}
	defer s.close()
	marker, expiry := rand.Text(), strconv.FormatInt(time.Now().Add(24*time.Hour).UnixMilli(), 10)
	if err := q.send(ctx, parcel{queue: q.names.dead(), headers: []string{markerHeader, marker, "expires", expiry}}); err != nil {
		return 0, down(err)
	}
	dead, err := s.subscribe(ctx, destination(q.names.dead()), stomp.AckClientIndividual, batchSize,
		"activemq.exclusive", "true", "selector", markerHeader+" IS NULL OR "+markerHeader+" = '"+marker+"'")
	if err != nil {
		return 0, down(err)
	}
	for moved := 0; ; {
		first, err := await(ctx, s, dead)
		if err != nil {
			return moved, down(err)
		}
		messages := gather(first, dead, batchSize)
		end := slices.IndexFunc(messages, func(m *stomp.Message) bool { return m.Header.Get(markerHeader) == marker })
		if end >= 0 {
			messages = messages[:end+1]
		}
		parcels := converted(messages, convert)
		if err := q.replace(ctx, s, messages, parcels...); err != nil {
			return moved, down(err)
		}
		if moved += len(parcels); end >= 0 {
			return moved, nil
		}
	}
}

// converted leaves out what names no consumer, such as a marker.
func converted(messages []*stomp.Message, convert func(letter) (parcel, bool)) []parcel {
	var parcels []parcel
	for _, message := range messages {
		if l := readLetter(message); l.Consumer != "" {
			if p, kept := convert(l); kept {
				parcels = append(parcels, p)
			}
		}
	}
	return parcels
}
