package sqlitedb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"

	"tidings/internal/backend"
)

// maxGroup bounds how many writes share a commit, and so how long the first of them waits.
const maxGroup = 256

var errClosed = errors.New("the database is closed")

// Write runs change atomically, and returns once it is on disk. Writes that arrive together share
// a commit, each in a savepoint so that it fails alone. change must do nothing slow, and must not
// call Write. A write that has started is not cancelled: its caller learns the true outcome.
func (db *DB) Write(ctx context.Context, change func(*Tx) error) error {
	job := &write{ctx: ctx, change: change, done: make(chan struct{})}
	ended := db.observer().Start(ctx, "write", "")
	defer func() { ended(job.lost) }()
	select {
	case db.writer.jobs <- job:
		<-job.done
		return job.err
	case <-db.writer.stopping:
		return errClosed
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Exec runs one statement as a write of its own, and returns the number of rows that it changed.
func (db *DB) Exec(ctx context.Context, text string, args ...any) (changed int64, err error) {
	err = db.Write(ctx, func(tx *Tx) error {
		changed, err = tx.Exec(text, args...)
		return err
	})
	return changed, err
}

// Tx is a write in progress. Its statements take no context, because interrupting one would roll
// back every write in the group.
type Tx struct {
	conn       *sql.Conn
	statements map[string]*sql.Stmt
	committed  []func()
	caller     context.Context
}

// Caller returns the context that Write was given, for its values.
func (tx *Tx) Caller() context.Context { return tx.caller }

// observer is nil, since a write is observed as a whole.
func (tx *Tx) observer() backend.Observer { return nil }

// Exec runs a statement, and returns the number of rows that it changed.
func (tx *Tx) Exec(text string, args ...any) (int64, error) {
	statement, err := tx.prepare(text)
	if err != nil {
		return 0, err
	}
	result, err := statement.ExecContext(context.Background(), args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// Bulk runs a statement that touches many pages, with a cache large enough to hold them until it ends.
func (tx *Tx) Bulk(text string, args ...any) (int64, error) {
	// A pragma takes effect as it is prepared, so these bypass the kept statements. The sizes are in
	// KiB, and the second is SQLite's default.
	if _, err := tx.conn.ExecContext(context.Background(), "PRAGMA cache_size = -131072"); err != nil {
		return 0, err
	}
	changed, err := tx.Exec(text, args...)
	_, restored := tx.conn.ExecContext(context.Background(), "PRAGMA cache_size = -2000")
	return changed, errors.Join(err, restored)
}

// OnCommit calls notify once the group is on disk.
func (tx *Tx) OnCommit(notify func()) { tx.committed = append(tx.committed, notify) }

func (tx *Tx) query(ctx context.Context, text string, args []any) (*sql.Rows, error) {
	statement, err := tx.prepare(text)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(context.WithoutCancel(ctx), args...)
}

func (tx *Tx) prepare(text string) (*sql.Stmt, error) {
	if statement, ok := tx.statements[text]; ok {
		return statement, nil
	}
	statement, err := tx.conn.PrepareContext(context.Background(), text)
	if err == nil {
		tx.statements[text] = statement
	}
	return statement, err
}

type write struct {
	ctx    context.Context
	change func(*Tx) error
	err    error
	lost   error // Why its group was not committed, which is the store's failure and not its own.
	done   chan struct{}
}

// writer owns the one connection that writes.
type writer struct {
	tx       *Tx
	jobs     chan *write
	stopping chan struct{}
	stop     func() error
}

func startWriter(ctx context.Context, pool *sql.DB) (*writer, error) {
	conn, err := pool.Conn(ctx)
	if err != nil {
		return nil, err
	}
	w := &writer{
		tx:       &Tx{conn: conn, statements: map[string]*sql.Stmt{}},
		jobs:     make(chan *write),
		stopping: make(chan struct{}),
	}
	var running sync.WaitGroup
	running.Go(w.run)
	w.stop = sync.OnceValue(func() error {
		close(w.stopping)
		running.Wait()
		return conn.Close()
	})
	return w, nil
}

func (w *writer) run() {
	for {
		select {
		case first := <-w.jobs:
			w.finish(w.commit(first))
		case <-w.stopping:
			return
		}
	}
}

// commit runs first, and every write that is waiting by then, in one transaction.
func (w *writer) commit(first *write) (group []*write, err error) {
	group = []*write{first}
	if _, err := w.tx.Exec("BEGIN IMMEDIATE"); err != nil {
		return group, err
	}
	for i := 0; i < len(group); i++ {
		if err := w.apply(group[i]); err != nil {
			return group, err
		}
		if len(group) < maxGroup {
			select {
			case next := <-w.jobs:
				group = append(group, next)
			default:
			}
		}
	}
	_, err = w.tx.Exec("COMMIT")
	return group, err
}

// apply runs one write. It returns an error only if the whole transaction is lost, as when the
// disk is full.
func (w *writer) apply(job *write) error {
	if _, err := w.tx.Exec("SAVEPOINT write"); err != nil {
		return err
	}
	hooks := len(w.tx.committed)
	w.tx.caller = job.ctx
	if job.err = attempt(job.change, w.tx); job.err != nil {
		w.tx.committed = w.tx.committed[:hooks]
		if _, err := w.tx.Exec("ROLLBACK TO write"); err != nil {
			return job.err
		}
	}
	_, err := w.tx.Exec("RELEASE write")
	return err
}

func attempt(change func(*Tx) error, tx *Tx) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in a write: %v\n%s", cause, debug.Stack())
		}
	}()
	return change(tx)
}

func (w *writer) finish(group []*write, err error) {
	if err != nil {
		_, _ = w.tx.Exec("ROLLBACK") // Fails if SQLite has already rolled back.
	} else {
		for _, notify := range w.tx.committed {
			notify()
		}
	}
	w.tx.committed, w.tx.caller = nil, nil
	for _, job := range group {
		if err != nil {
			// Not wrapped: one write's refusal must not read as another's.
			job.err, job.lost = outOfRoom(err, errors.New("commit: "+err.Error())), err
		} else {
			job.err = outOfRoom(job.err, job.err)
		}
		close(job.done)
	}
}

// Drain repeats a statement that takes a value and a limit, until it falls short of that. Other writes get their turn between.
func (db *DB) Drain(ctx context.Context, statement string, value any, limit int64) error {
	for {
		if changed, err := db.Exec(ctx, statement, value, limit); changed < limit || err != nil {
			return err
		}
	}
}
