package recommend

import "math"

// The weights of a score. Those of the graph were tuned with the evaluation. An edge list says nothing
// about topics, and the evaluation never hides a follow whose reverse it shows, so the last two are judgements.
const (
	votePower    = 1.1
	overlapPower = 0.7
	ownShare     = 0.3
	leaderWeight = 0.6
	fameWeight   = 0.02

	topicWeight    = 0.5
	followerWeight = 0.1
)

// vote is what a list gives to each of the accounts in it that are new to the subject. A short one says more about each.
func vote(newAccounts int) float64 { return math.Pow(float64(newAccounts+1), -votePower) }

// evidence is what speaks for a candidate.
type evidence struct {
	common int     // How many of the subject's followees follow it.
	votes  float64 // Theirs.
	other  float64 // The votes of topics, and its following the subject.
}

// score scales the followees' votes by how far the two circles overlap: the common accounts as a share of the
// candidate's followers and, less so, of the subject's followees.
func (e evidence) score(followers, followees int) float64 {
	if e.common == 0 {
		return e.other
	}
	overlap := float64(e.common) * (1/float64(followers+1) + ownShare/float64(followees+1))
	return e.votes*math.Pow(overlap, overlapPower) + e.other
}

// fame orders the candidates that little else speaks for.
func fame(followers, most int) float64 {
	return fameWeight * float64(followers) / float64(max(most, 1))
}
