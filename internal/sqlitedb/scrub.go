package sqlitedb

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
)

const (
	scrubBatch = 256
	// maxPages keeps the first byte of a page's number below 2. Every page that is in use and is not a
	// b-tree's starts with such a number, so none can be taken for a b-tree's.
	maxPages = 1 << 25
)

// Truncate moves the write-ahead log into the file and empties it, for it holds earlier versions of pages.
func (db *DB) Truncate(ctx context.Context) error {
	db.log.Lock()
	defer db.log.Unlock()
	var busy, frames, moved int
	if err := db.writers.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &frames, &moved); err != nil || busy == 0 {
		return err
	}
	return fmt.Errorf("the log of %s is too busy to be emptied", db.path)
}

// Scrub zeroes the file's unused bytes, and then empties its log. secure_delete misses the copies that rows leave
// behind as pages split, and what was deleted before it was on. VACUUM would stop all writes for as
// long as it ran, where this takes turns with them. See https://www.sqlite.org/fileformat.html.
func (db *DB) Scrub(ctx context.Context) error {
	for first, last := 1, 1; first <= last; first += scrubBatch {
		err := db.Write(ctx, func(tx *Tx) (err error) {
			if last, _, err = One(ctx, tx, Single[int], "SELECT page_count FROM pragma_page_count"); last >= maxPages {
				return fmt.Errorf("%s is too large to be scrubbed", db.path)
			}
			for number := first; number < first+scrubBatch && number <= last && err == nil; number++ {
				err = editPage(ctx, tx, number, scrubTree)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return errors.Join(db.Write(ctx, func(tx *Tx) error { return scrubFreelist(ctx, tx) }), db.Truncate(ctx))
}

func editPage(ctx context.Context, tx *Tx, number int, edit func(page []byte)) error {
	page, _, err := One(ctx, tx, Single[[]byte], "SELECT data FROM sqlite_dbpage WHERE pgno = ?", number)
	if err != nil {
		return err
	}
	edited := bytes.Clone(page)
	if edit(edited); !bytes.Equal(edited, page) {
		_, err = tx.Exec("UPDATE sqlite_dbpage SET data = ? WHERE pgno = ?", edited, number)
	}
	return err
}

// scrubTree zeroes the gap above a b-tree page's cells, and the free blocks among them. It passes over
// the first page, which holds the file's header and the schema.
func scrubTree(page []byte) {
	at := func(offset int) int { return int(binary.BigEndian.Uint16(page[offset:])) }
	var header int
	switch page[0] {
	case 0x02, 0x05: // Interior.
		header = 12
	case 0x0a, 0x0d: // Leaf.
		header = 8
	default:
		return
	}
	// A page on the freelist can hold anything, so no offset is trusted.
	zero := func(from, to int) {
		if from < to && to <= len(page) {
			clear(page[from:to])
		}
	}
	zero(header+2*at(3), at(5))
	for previous, block := 0, at(1); block > previous && block+4 <= len(page); previous, block = block, at(block) {
		zero(block+4, block+at(block+2))
	}
}

// scrubFreelist zeroes the pages that are not in use, all but the lists of them that the trunks hold.
func scrubFreelist(ctx context.Context, tx *Tx) error {
	at := func(page []byte, offset int) int { return int(binary.BigEndian.Uint32(page[offset:])) }
	var trunk int
	err := editPage(ctx, tx, 1, func(page []byte) { trunk = at(page, 32) })
	for trunk != 0 && err == nil {
		var leaves []int
		err = editPage(ctx, tx, trunk, func(page []byte) {
			for i := range at(page, 4) {
				leaves = append(leaves, at(page, 8+4*i))
			}
			trunk = at(page, 0)
			clear(page[8+4*len(leaves):])
		})
		for _, leaf := range leaves {
			err = errors.Join(err, editPage(ctx, tx, leaf, func(page []byte) { clear(page) }))
		}
	}
	return err
}
