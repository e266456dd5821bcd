package overload

import "time"

const (
	// The limit moves once in a window, which has at least this time, and this much work.
	windowTime = 50 * time.Millisecond
	windowWork = 16
	// tolerance is how many times its unhurried time work may take.
	tolerance = 1.75
	// quicker is the share of that time below which the work has changed.
	quicker = 0.8
	// slight is a share of refusals that bursts alone can cause, over about so many windows.
	slight, memory = 0.15, 6
	// These bound each move.
	shrink, grow = 0.6, 1.5
)

// An episode is one overload. Its limit starts at the floor, where work does not queue and so shows
// how long it takes by itself. The limit then rises for as long as that makes work little slower,
// which is to say until whatever does the work is fully used.
type episode struct {
	floor, backlog, limit float64
	inHand                int // of the work that began in the episode
	lastRefusal, lastEnd  time.Time
	patience              time.Duration // with work of which none ends
	unhurried             time.Duration
	excess                float64 // the share that has been refused of late
	window
}

type window struct {
	opened         time.Time
	ended, refused int
	took           time.Duration
}

func newEpisode(floor, backlog int, patience time.Duration, now time.Time) *episode {
	return &episode{
		floor: float64(floor), backlog: float64(backlog), limit: float64(floor), lastRefusal: now, lastEnd: now, patience: patience, excess: 1, window: window{opened: now},
	}
}

func (e *episode) end(began, now time.Time) {
	e.inHand--
	e.ended, e.lastEnd = e.ended+1, now
	if e.took += now.Sub(began); e.ended >= max(windowWork, int(e.limit)) && now.Sub(e.opened) >= windowTime {
		e.excess += (float64(e.refused)/float64(e.refused+e.ended) - e.excess) / memory
		e.limit = max(e.limit*e.move(max(e.took/time.Duration(e.ended), 1)), e.floor)
		e.window = window{opened: now}
	}
}

// move returns the factor for the limit, after a window whose work took a mean time.
func (e *episode) move(mean time.Duration) float64 {
	switch {
	case e.refused == 0: // The limit played no part.
		return 1
	case (e.refused < e.ended/10 || e.excess < slight) && e.limit < e.backlog: // There is so little excess that it may be chance.
		return grow
	case e.limit == e.floor: // Work that has itself become slower drives the limit down to here.
		e.unhurried = mean
	case float64(mean) < quicker*float64(e.unhurried): // With less in hand it may be quicker still.
		e.unhurried = mean
		return shrink
	}
	return min(max(tolerance*float64(e.unhurried)/float64(mean), shrink), grow)
}
