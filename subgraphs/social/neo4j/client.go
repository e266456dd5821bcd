package neo4j

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
	driverconfig "github.com/neo4j/neo4j-go-driver/v5/neo4j/config"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j/notifications"

	"tidings/internal/backend"
	"tidings/internal/config"
	"tidings/internal/events"
)

// retryTime is how long one address is tried again after a passing fault, such as a deadlock or a dropped connection.
const retryTime = time.Second

type params map[string]any

// statement runs Cypher in a transaction. $site and $trace are always set.
type statement func(cypher string, with params) ([]*neo4j.Record, error)

// client runs a site's transactions through whichever address works.
//
// Each address has a driver of its own. One driver with an address resolver would not do: it names
// its first address to every router, and a server that routes for its clients answers with that.
type client struct {
	drivers  []neo4j.DriverWithContext
	current  atomic.Int64
	database string
	site     string
}

func newClient(settings config.Neo4j, site string) (*client, error) {
	if len(settings.URIs) == 0 {
		return nil, errors.New("--neo4j-uris is required")
	}
	secure, err := settings.TLS.Load()
	if err != nil {
		return nil, fmt.Errorf("neo4j: %w", err)
	}
	login := neo4j.NoAuth()
	if settings.Login != (config.Login{}) {
		login = neo4j.BasicAuth(settings.Username, settings.Password, "")
	}
	c := &client{database: settings.Database, site: site}
	for _, uri := range settings.URIs {
		target, err := url.Parse(uri)
		if err != nil || target.Host == "" {
			return nil, errors.New("--neo4j-uris takes addresses such as neo4j://HOST:7687")
		}
		if secure != nil && (target.Scheme == "neo4j" || target.Scheme == "bolt") {
			target.Scheme += "+s" // Only the scheme turns the driver's TLS on.
		}
		driver, err := neo4j.NewDriverWithContext(target.String(), login, func(c *driverconfig.Config) {
			c.TlsConfig, c.TelemetryDisabled = secure, true
			c.SocketConnectTimeout, c.ConnectionAcquisitionTimeout = 2*time.Second, 5*time.Second
			c.MaxTransactionRetryTime = retryTime
			c.FetchSize, c.NotificationsMinSeverity = neo4j.FetchAll, notifications.DisabledLevel
		})
		if err != nil {
			return nil, fmt.Errorf("--neo4j-uris: %w", err)
		}
		c.drivers = append(c.drivers, driver)
	}
	return c, nil
}

func (c *client) close() (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	for _, driver := range c.drivers {
		err = errors.Join(err, driver.Close(ctx))
	}
	return err
}

// query runs one statement that commits by itself, which takes one round trip where a transaction takes three. It
// may run more than once.
func (c *client) query(ctx context.Context, timeout time.Duration, cypher string, with params) (rows []*neo4j.Record, err error) {
	err = c.inSession(ctx, timeout, func(ctx context.Context, session neo4j.SessionWithContext) error {
		pauses := backoff.NewExponentialBackOff()
		pauses.InitialInterval = retryTime / 20
		rows, err = backoff.Retry(ctx, func() ([]*neo4j.Record, error) {
			result, err := session.Run(ctx, cypher, c.parameters(ctx, with), neo4j.WithTxTimeout(timeout))
			rows, err := neo4j.CollectWithContext(ctx, result, err)
			if err != nil && !neo4j.IsRetryable(err) {
				err = backoff.Permanent(err)
			}
			return rows, err
		}, backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(retryTime))
		return err
	})
	return rows, err
}

// transact commits work, which may run more than once, even after it has committed.
func (c *client) transact(ctx context.Context, timeout time.Duration, work func(statement) error) error {
	return c.inSession(ctx, timeout, func(ctx context.Context, session neo4j.SessionWithContext) error {
		_, err := session.ExecuteWrite(ctx, func(tx neo4j.ManagedTransaction) (any, error) {
			return nil, work(func(cypher string, with params) ([]*neo4j.Record, error) {
				result, err := tx.Run(ctx, cypher, c.parameters(ctx, with))
				return neo4j.CollectWithContext(ctx, result, err)
			})
		}, neo4j.WithTxTimeout(timeout)) // The server frees the locks of a process that has stalled.
		return err
	})
}

func (c *client) parameters(ctx context.Context, with params) params {
	all := params{"site": c.site, "trace": events.TraceOf(ctx)}
	maps.Copy(all, with)
	return all
}

// exchange is what is done with one session.
type exchange func(context.Context, neo4j.SessionWithContext) error

// inSession tries each address in turn.
func (c *client) inSession(ctx context.Context, timeout time.Duration, work exchange) (err error) {
	first, count := c.current.Load(), int64(len(c.drivers))
	for tried := range count {
		at := (first + tried) % count
		err = c.attempt(ctx, c.drivers[at], timeout, work)
		switch {
		case err == nil || rejected(err):
			return err
		case errors.Is(ctx.Err(), context.Canceled):
			return ctx.Err()
		}
		// This moves on even if the caller's time is up, or impatient callers would never get past a dead address.
		c.current.CompareAndSwap(at, (at+1)%count)
		if ctx.Err() != nil {
			break
		}
	}
	return backend.Down("the social graph", err)
}

// attempt sends reads to the leader too. A bookmark covers only this process's writes, and a block
// must hold in every process once it is acknowledged.
func (c *client) attempt(ctx context.Context, driver neo4j.DriverWithContext, timeout time.Duration, work exchange) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	session := driver.NewSession(ctx, neo4j.SessionConfig{DatabaseName: c.database})
	defer session.Close(ctx)
	return work(ctx, session)
}

// rejected reports whether the fault is the statement's, and not the server's or the network's.
func rejected(err error) bool {
	refusal, ok := errors.AsType[*neo4j.Neo4jError](err)
	return ok && refusal.Classification() == "ClientError" && (refusal.Category() == "Statement" || refusal.Category() == "Schema")
}
