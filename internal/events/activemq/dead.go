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

// deadLetter has no event if that is unreadable. The cause then says so.
func (l letter) deadLetter() events.DeadLetter {
	dead := events.DeadLetter{Message: events.Message{Consumer: l.Consumer}, Cause: l.Cause}
	_ = json.Unmarshal([]byte(l.Body), &dead.Event)
	return dead
}

// DeadLetters implements events.Queue.
func (q *Queue) DeadLetters(ctx context.Context, limit int) (letters []events.DeadLetter, err error) {
	err = q.browse(ctx, q.names.dead(), limit, func(message *stomp.Message) { letters = append(letters, readLetter(message).deadLetter()) })
	return letters, err
}

// Replay implements events.Queue. Those that are not selected are buried again.
func (q *Queue) Replay(ctx context.Context, only events.Selection) (replayed int, err error) {
	err = q.exhume(ctx, func(l letter) (parcel, bool) {
		if only.Consumer != "" && only.Consumer != l.Consumer || only.Event != "" && only.Event != l.deadLetter().Event.ID {
			return q.deadParcel(l.Consumer, []byte(l.Body), l.Cause), true
		}
		replayed++
		return q.readyParcel(l.Consumer, []byte(l.Body), 1), true
	})
	return replayed, err
}

// Redact implements events.Queue. A message cannot be edited where it lies, so all are buried again.
func (q *Queue) Redact(ctx context.Context, account id.ID) error {
	return q.exhume(ctx, func(l letter) (parcel, bool) {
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
}

// exhume replaces each dead letter with a parcel or with nothing. It sends a
// marker after the letters and takes all that come before it, so it ends even while they are being buried again.
func (q *Queue) exhume(ctx context.Context, convert func(letter) (parcel, bool)) error {
	s, err := q.dialer.dial(ctx)
	if err != nil {
		return down(err)
	}
	defer s.close()
	marker, expiry := rand.Text(), strconv.FormatInt(time.Now().Add(24*time.Hour).UnixMilli(), 10)
	if err := q.send(ctx, parcel{queue: q.names.dead(), headers: []string{markerHeader, marker, "expires", expiry}}); err != nil {
		return down(err)
	}
	dead, err := s.subscribe(ctx, destination(q.names.dead()), stomp.AckClientIndividual, batchSize,
		"activemq.exclusive", "true", "selector", markerHeader+" IS NULL OR "+markerHeader+" = '"+marker+"'")
	if err != nil {
		return down(err)
	}
	for {
		first, err := await(ctx, s, dead)
		if err != nil {
			return down(err)
		}
		messages := gather(first, dead, batchSize)
		end := slices.IndexFunc(messages, func(m *stomp.Message) bool { return m.Header.Get(markerHeader) == marker })
		if end >= 0 {
			messages = messages[:end+1]
		}
		if err := q.replace(ctx, s, messages, converted(messages, convert)...); err != nil || end >= 0 {
			return down(err)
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
