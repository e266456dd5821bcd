package social

import (
	"context"
	"errors"
	"time"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/subgraphs/social/recommend"
)

const (
	// roundChunk is how many accounts one event of a round covers.
	roundChunk = 500
	// Workers start a round this long after the last began, once that has finished or has stood still for the
	// shorter time, which outlasts a chunk's retries.
	roundInterval, roundPatience = 6 * time.Hour, 2 * time.Hour
	// roundStall is how long Recommend waits for any chunk to be finished.
	roundStall = 10 * time.Minute
)

// hand is a ranker, which remembers what it has read of the graph, and the round that it read it in.
type hand struct {
	*recommend.Ranker
	round string
}

// sighting is how a round stands, and since when this process has seen it so.
type sighting struct {
	Round
	since time.Time
}

// Recommend starts a round in place of any that is under way, and returns how many accounts it has once
// the workers have finished it. It tells progress of the chunks.
func (s *Service) Recommend(ctx context.Context, progress func(done, total int)) (accounts int, err error) {
	last, err := s.deps.Store.Round(ctx)
	if err != nil {
		return 0, err
	}
	if accounts, err = s.startRound(ctx, last); err != nil {
		return 0, err
	}
	for wait, moved := 5*time.Millisecond, time.Now(); ; wait = min(2*wait, 500*time.Millisecond) {
		round, err := s.deps.Store.Round(ctx)
		if err != nil {
			return 0, err
		}
		switch progress(round.Chunks-round.Remaining, round.Chunks); {
		case round.Remaining == 0:
			return accounts, nil
		case round != last:
			last, moved = round, time.Now()
		case time.Since(moved) > roundStall:
			return 0, errors.New("no worker is finishing the chunks, which stay queued: see tidings queue status")
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	}
}

// KeepSuggestions starts a round if one is due. Of the processes that find so at once, one does.
// It is not for concurrent use.
func (s *Service) KeepSuggestions(ctx context.Context) error {
	last, err := s.deps.Store.Round(ctx)
	if err != nil {
		return err
	}
	for last.Remaining == 0 && len(s.idle) > 0 {
		s.takeHand() // To free its memory.
	}
	now := s.deps.Now()
	if last != s.watched.Round {
		s.watched = sighting{last, now}
	}
	over := last.Remaining == 0 || now.Sub(s.watched.since) >= roundPatience
	if over && now.Sub(id.Of(id.Event, last.Key).Time()) >= roundInterval {
		_, err = s.startRound(ctx, last)
	}
	return err
}

func (s *Service) startRound(ctx context.Context, last Round) (accounts int, _ error) {
	key := s.deps.IDs.Key()
	var chunks []events.Event
	for after := id.ID(""); ; {
		chunk, err := s.deps.Directory.Scan(ctx, after, roundChunk)
		if err != nil {
			return 0, err
		}
		if len(chunk) == 0 {
			return accounts, s.deps.Store.StartRound(ctx, last.Key, key, chunks)
		}
		chunks = append(chunks, events.New(s.deps.IDs, events.SuggestionsDue{Round: key, Chunk: len(chunks), After: after}))
		accounts, after = accounts+len(chunk), chunk[len(chunk)-1]
	}
}

func (s *Service) roundConsumer() events.Consumer {
	return events.Consumer{Name: "social.recommend", Concurrency: cap(s.idle), Handlers: []events.Handler{events.On(s.rankChunk)}}
}

func (s *Service) rankChunk(ctx context.Context, _ events.Event, due events.SuggestionsDue) error {
	if round, err := s.deps.Store.Round(ctx); err != nil || round.Key != due.Round || round.Remaining == 0 {
		return err
	}
	accounts, err := s.deps.Directory.Scan(ctx, due.After, roundChunk)
	if err != nil {
		return err
	}
	h := s.takeHand()
	if h.round != due.Round {
		if h.Ranker, err = s.newRanker(ctx); err != nil {
			return err
		}
	}
	if err := s.rank(ctx, h.Ranker, accounts); err != nil {
		return err
	}
	select {
	case s.idle <- hand{h.Ranker, due.Round}:
	default:
	}
	return s.deps.Store.FinishChunk(ctx, due.Round, due.Chunk)
}

// takeHand returns the zero hand if none is idle.
func (s *Service) takeHand() (h hand) {
	select {
	case h = <-s.idle:
	default:
	}
	return h
}
