package app

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"tidings/internal/config"
	"tidings/internal/demo"
	"tidings/internal/secrets"
)

const demoTimeout = 30 * time.Second

// startDemo seeds the demo community, and returns its guide once the pictures are ready. Its accounts
// then keep posting, until stop.
func (a *App) startDemo(ctx context.Context, out io.Writer) (guide string, stop func(), err error) {
	_, _ = fmt.Fprintln(out, "Preparing the demo community...")
	s := a.services
	community := demo.Community{Users: s.users, Social: s.social, Media: s.media, Feed: s.feed, Secret: a.secrets.Key(secrets.DemoPassword)}
	if err := community.Seed(ctx); err != nil {
		return "", nil, err
	}
	if a.config.Has(config.Worker) {
		patience, cancel := context.WithTimeout(ctx, demoTimeout)
		defer cancel()
		_ = a.Settle(patience, func(int) {}) // The site works without waiting for them.
	}
	ctx, cancel := context.WithCancel(ctx)
	var posting sync.WaitGroup
	if a.config.DemoInterval > 0 {
		posting.Go(func() { community.KeepPosting(ctx, a.config.DemoInterval, a.Log) })
	}
	return community.Guide(a.config.PublicURL), func() {
		cancel()
		posting.Wait()
	}, nil
}
