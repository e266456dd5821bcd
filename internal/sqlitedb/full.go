package sqlitedb

import (
	"errors"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"tidings/internal/fault"
)

// outOfRoom returns err as UNAVAILABLE if its cause is the disk, so that clients try again. SQLite reports
// a lack of room as an I/O error if it is met in a sync, in the log's index or under a quota.
func outOfRoom(cause, err error) error {
	const primary = 0xff // The bits of an extended code that hold its kind.
	if failure, ok := errors.AsType[*sqlite.Error](cause); ok && (failure.Code()&primary == codes.SQLITE_FULL || failure.Code()&primary == codes.SQLITE_IOERR) {
		return &fault.Error{Code: fault.Unavailable, Message: "the server's disk is full or failing: try again later", Cause: err}
	}
	return err
}
