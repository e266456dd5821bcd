package social

import (
	"context"
	"slices"
	"strings"

	"tidings/internal/id"
	"tidings/subgraphs/social/recommend"
)

// A ranking's body is a line with its format and the key of when it was made, and then a line for each pick:
// ACCOUNT,VIA,FLAGS. Erasure cuts IDs out of it, so any may be missing.
const (
	rankingFormat = "1,"
	similarFlag   = "s"

	unrankBatch = 1000
)

func encodeRanking(made string, picks []recommend.Pick) string {
	lines := []string{rankingFormat + made}
	for _, pick := range picks {
		line := string(pick.Account) + "," + string(pick.Via) + ","
		if pick.Similar {
			line += similarFlag
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// decodeRanking takes one of another format for none, since the next round replaces it.
func decodeRanking(body string) (made string, picks []recommend.Pick) {
	lines := strings.Split(body, "\n")
	made, known := strings.CutPrefix(lines[0], rankingFormat)
	if !known {
		return "", nil
	}
	for _, line := range lines[1:] {
		if fields := strings.Split(line, ","); len(fields) == 3 && fields[0] != "" {
			picks = append(picks, recommend.Pick{Account: id.ID(fields[0]), Via: id.ID(fields[1]), Similar: fields[2] == similarFlag})
		}
	}
	return made, picks
}

// draft is a ranking that is yet to be saved.
type draft struct {
	Ranking
	made  string
	picks []recommend.Pick
}

// save first asks who is absent, since a worker's view of the graph may date from before an erasure.
// The erasure's second pass then has only this write to catch.
func (s *Service) save(ctx context.Context, drafts []draft) error {
	var accounts []id.ID
	for _, d := range drafts {
		accounts = append(append(accounts, d.Account), named(d.picks)...)
	}
	profiles, err := s.deps.Profiles(ctx, id.Unique(accounts))
	if err != nil {
		return err
	}
	var rankings []Ranking
	for _, d := range drafts {
		if !profiles[d.Account].Absent {
			d.Body = encodeRanking(d.made, slices.DeleteFunc(d.picks, func(p recommend.Pick) bool { return profiles[p.Account].Absent || profiles[p.Via].Absent }))
			rankings = append(rankings, d.Ranking)
		}
	}
	return s.deps.Store.SaveRankings(ctx, rankings)
}

// unrank erases an account's ranking, and its ID from all others. It reads them all, since an index of
// who is in each would cost every round many times what the rankings do.
func (s *Service) unrank(ctx context.Context, account id.ID) (err error) {
	for after := id.ID(""); ; {
		if after, err = s.deps.Store.Unrank(ctx, account, after, unrankBatch); after == "" || err != nil {
			return err
		}
	}
}
