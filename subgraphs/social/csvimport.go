package social

import (
	"cmp"
	"context"
	"time"

	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/relation"
)

// One call of ImportAccounts starts no row past either of these.
const (
	maxImportRows = 1000
	maxImportTime = 5 * time.Second
)

// Edges is a kind of edge that a file can list.
type Edges string

// The kinds of Edges.
const (
	Follows Edges = "FOLLOWS"
	Blocks  Edges = "BLOCKS"
	Mutes   Edges = "MUTES"
)

// Outcome is what came of a row.
type Outcome string

// The outcomes, which the schema describes.
const (
	Done        Outcome = "DONE"
	Unchanged   Outcome = "UNCHANGED"
	Requested   Outcome = "REQUESTED"
	NotFound    Outcome = "NOT_FOUND"
	OtherServer Outcome = "OTHER_SERVER"
	Refused     Outcome = "REFUSED"
	Unreadable  Outcome = "UNREADABLE"
)

// ImportedRow is the result of one row of a file.
type ImportedRow struct {
	Line    int
	Text    string
	Outcome Outcome
	Message string
}

// Imported is the result of a stretch of a file.
type Imported struct {
	Rows     []*ImportedRow
	NextLine *int // Nil at the end of the file.
}

// ImportAccounts follows, blocks or mutes the accounts in a CSV file, from a line on, as far as one call may.
// A row costs what a mutation does of the caller's allowance, and this call has paid for the first.
func (s *Service) ImportAccounts(ctx context.Context, viewer auth.Viewer, kind Edges, file string, fromLine int) (*Imported, error) {
	started := s.deps.Now()
	if err := viewer.Require(); err != nil {
		return nil, err
	}
	all, err := readEntries(kind, file, s.deps.Host, fromLine)
	if err != nil {
		return nil, err
	}
	var entries []entry
	for e := range all {
		if entries = append(entries, e); len(entries) > maxImportRows {
			break
		}
	}
	run, err := s.startImport(ctx, viewer, kind, entries)
	if err != nil {
		return nil, err
	}
	result := &Imported{Rows: []*ImportedRow{}}
	for i, e := range entries {
		if i == maxImportRows || i > 0 && (s.deps.Now().Sub(started) > maxImportTime || !s.deps.Allow(ctx)) {
			result.NextLine = &e.result.Line
			break
		}
		if e.result.Outcome == "" {
			e.result.Outcome, e.result.Message, err = run.try(ctx, e)
		}
		if err != nil && i == 0 {
			return nil, err
		}
		if err != nil { // What has been done is still reported. The next call meets the failure, if it lasts.
			result.NextLine = &e.result.Line
			break
		}
		result.Rows = append(result.Rows, &e.result)
	}
	return result, nil
}

// importRun is one call's knowledge of the accounts in its rows, kept up as it changes them.
type importRun struct {
	service   *Service
	viewer    auth.Viewer
	kind      Edges
	accounts  map[string]id.ID
	relations map[id.ID]relation.Relation
	mutes     map[id.ID]Mute
}

func (s *Service) startImport(ctx context.Context, viewer auth.Viewer, kind Edges, entries []entry) (run *importRun, err error) {
	run = &importRun{service: s, viewer: viewer, kind: kind}
	var handles []string
	for _, e := range entries {
		if e.handle != "" {
			handles = append(handles, e.handle)
		}
	}
	if len(handles) == 0 {
		return run, nil
	}
	if run.accounts, err = s.deps.Directory.Resolve(ctx, handles); err != nil {
		return nil, err
	}
	ids := id.Each(entries, func(e entry) id.ID { return run.accounts[e.handle] })
	if run.relations, err = s.Relations(ctx, viewer.UserID, ids); err == nil && kind == Mutes {
		run.mutes, err = s.deps.Store.Mutes(ctx, viewer.UserID, ids, s.deps.Now())
	}
	return run, err
}

// try does what a row asks, through the same calls as a single mutation. Its error is no fault of the row's.
func (r *importRun) try(ctx context.Context, e entry) (_ Outcome, message string, err error) {
	target, mute := r.accounts[e.handle], Mute{End: Never, RepostsOnly: e.mute.RepostsOnly}
	if e.mute.Until != nil {
		mute.End = End(e.mute.Until.UnixMilli())
	}
	before := r.relations[target]
	muted, isMuted := r.mutes[target]
	var after *Account
	switch {
	case target == "" || before.Absent || r.kind != Blocks && !before.Reachable():
		return refusal(errNoAccount())
	case r.kind == Follows && before.Following, r.kind == Blocks && before.Blocking, isMuted && muted == mute:
		return Unchanged, "", nil
	case r.kind == Follows:
		after, err = r.service.Follow(ctx, r.viewer, target)
	case r.kind == Blocks:
		after, err = r.service.Block(ctx, r.viewer, target)
	default:
		if after, err = r.service.Mute(ctx, r.viewer, target, e.mute); err == nil {
			r.mutes[target] = mute
		}
	}
	if after == nil {
		return refusal(cmp.Or(err, errNoAccount()))
	}
	if r.relations[target] = after.Relation; r.kind == Follows && after.Relation.Requested {
		return Requested, "", nil
	}
	return Done, "", nil
}

func refusal(err error) (Outcome, string, error) {
	switch public := fault.Public(err); public.Code {
	case fault.NotFound:
		return NotFound, public.Message, nil
	case fault.BadUserInput, fault.Forbidden, fault.LimitExceeded:
		return Refused, public.Message, nil
	default:
		return "", "", err
	}
}
