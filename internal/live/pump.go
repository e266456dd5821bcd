package live

import "context"

// Pump lets a subscriber do without a goroutine of its own. The stream's round calls it when a receive
// from the stream's channel will not block, and so carries each event all the way to the client.
type Pump struct {
	start   func()
	receive func()
}

type pumpKey struct{}

// WithPump returns a context in which the first stream to be Run waits for the Pump to start it.
func WithPump(ctx context.Context) (context.Context, *Pump) {
	p := new(Pump)
	return context.WithValue(ctx, pumpKey{}, p), p
}

// Start has receive called once for each event, and once more when the channel has closed. It reports false if no stream has been Run.
func (p *Pump) Start(receive func()) bool {
	if p.start == nil {
		return false
	}
	p.receive = receive
	p.start()
	return true
}

func claimPump(ctx context.Context, start func()) *Pump {
	p, _ := ctx.Value(pumpKey{}).(*Pump)
	if p == nil || p.start != nil {
		return nil
	}
	p.start = start
	return p
}

func (p *Pump) deliver() {
	if p != nil {
		p.receive()
	}
}
