package activemq

import (
	"context"
	"encoding/xml"
	"fmt"
	"strconv"
	"time"

	"github.com/go-stomp/stomp/v3"
)

const (
	statistics = "ActiveMQ.Statistics.Destination."
	// endWithEmpty asks for an empty reply after the last queue's.
	endWithEmpty = statistics + "List.End.With.Null"
	replyQueue   = "/temp-queue/statistics"
)

// gauge asks the broker's statistics plugin about a site's queues.
type gauge struct {
	site    names
	counted map[string]string // The consumer of each queue, by the plugin's name for that.
	line    *line
	replies <-chan *stomp.Message // Of the line's session.
}

// reading sums over the counted queues.
type reading struct {
	size    int // Includes messages that are delivered and not acknowledged.
	traffic int // All arrivals and departures so far.
}

func newGauge(d *dialer, site names, consumers []string) *gauge {
	g := &gauge{site: site, counted: map[string]string{}}
	for _, consumer := range consumers {
		g.counted["queue://"+site.ready(consumer)] = consumer
		g.counted["queue://"+site.delayed(consumer)] = consumer
	}
	g.line = newLine(func(ctx context.Context) (*session, error) {
		s, err := d.dial(ctx)
		if err == nil {
			g.replies, err = s.subscribe(ctx, replyQueue, stomp.AckAuto, 64, "transformation", "jms-map-xml")
		}
		return s, err
	})
	return g
}

// Depth implements events.Queue. The queues are read one after another, so a message that moves
// between two can be missed in both. They are empty only if nothing moved between two such readings.
func (q *Queue) Depth(ctx context.Context) (int, error) {
	var latest reading
	err := q.gauge.line.use(ctx, func(ctx context.Context, s *session) (err error) {
		for previous := (reading{traffic: -1}); ; previous = latest {
			if latest, err = q.gauge.read(ctx, s, func(string, int) {}); err != nil || latest.size > 0 || latest == previous {
				return err
			}
		}
	})
	return latest.size, down(err)
}

// read also tells each of the size of every counted queue.
func (g *gauge) read(ctx context.Context, s *session, each func(consumer string, size int)) (reading, error) {
	// The expiry keeps requests from piling up on a broker without the plugin.
	expiry := strconv.FormatInt(time.Now().Add(time.Hour).UnixMilli(), 10)
	err := s.do(ctx, func() error {
		return s.conn.Send(destination(statistics+string(g.site)+".>"), "", nil, with("reply-to", replyQueue, endWithEmpty, "true", "expires", expiry))
	})
	if err != nil {
		return reading{}, err
	}
	var sum reading
	for {
		reply, err := await(ctx, s, g.replies)
		if err != nil {
			return reading{}, fmt.Errorf("no reply from the statistics plugin: %w", err)
		}
		queue, numbers, err := parseStatistics(reply.Body)
		if err != nil {
			s.end(err) // The other replies must not answer the next request.
			return reading{}, fmt.Errorf("read the statistics plugin's reply: %w", err)
		}
		if queue == "" {
			return sum, nil
		}
		if consumer, counted := g.counted[queue]; counted {
			size := max(numbers["size"], 0) // A departure can be counted before its arrival.
			each(consumer, size)
			sum.size += size
			sum.traffic += numbers["enqueueCount"] + numbers["dequeueCount"]
		}
	}
}

// parseStatistics reads a map in XStream's form, where an entry is a string and then a typed value.
func parseStatistics(body []byte) (queue string, numbers map[string]int, err error) {
	var reply struct {
		Entries []struct {
			Strings []string `xml:"string"`
			Number  int      `xml:"long"`
		} `xml:"entry"`
	}
	if err := xml.Unmarshal(body, &reply); err != nil {
		return "", nil, err
	}
	numbers = map[string]int{}
	for _, entry := range reply.Entries {
		switch {
		case len(entry.Strings) == 1:
			numbers[entry.Strings[0]] = entry.Number
		case len(entry.Strings) == 2 && entry.Strings[0] == "destinationName":
			queue = entry.Strings[1]
		}
	}
	return queue, numbers, nil
}
