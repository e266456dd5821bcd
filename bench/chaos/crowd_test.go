package chaos

import (
	"fmt"
	"os"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"tidings/bench/dataset"
	"tidings/internal/testrig"
)

// The crowd is the accounts that run the benchmarks' mix beside each round's own.
const (
	smallCrowd, datasetCrowd = 12, 2000
	crowdWrites              = 0.1
)

// datasetParts returns of how many parts of the data set the run takes one, or 0 if it has no samples to make it from.
func datasetParts(t *testing.T) int {
	if os.Getenv("TIDINGS_TESTDATA") == "" {
		t.Logf("without TIDINGS_TESTDATA there is no data set, and the crowd is %d new accounts", smallCrowd)
		return 0
	}
	parts, err := strconv.Atoi(os.Getenv("TIDINGS_TEST_PARTS"))
	require.True(t, err == nil && parts > 0, "PARTS must be a whole number, from 1")
	return parts
}

// takeCrowd has fans of the data set as the crowd. The site's stores must hold that set.
func (s *site) takeCrowd(t *testing.T, data *dataset.Site) {
	t.Logf("the site has %d accounts, %d follows and %d posts", data.Accounts, data.Follows, data.Posts)
	s.crowd = data.Mix(t, datasetCrowd, crowdWrites)
}

// signUpCrowd makes a small one. Each has a post, and follows the three before it.
func (s *site) signUpCrowd(t *testing.T) {
	s.crowd.Writes = crowdWrites
	for n := range smallCrowd {
		s.crowd.Viewers = append(s.crowd.Viewers, s.signUp(t, fmt.Sprint("crowd", n)))
	}
	for n, viewer := range s.crowd.Viewers {
		for _, followee := range s.crowd.Viewers[max(n-3, 0):n] {
			s.insist(t, viewer.Token, testrig.ToAccount("follow", followee.ID), nil)
		}
		post := s.insist(t, viewer.Token, `mutation { createPost(input: {text: "Hello", idempotencyKey: "first"}) { post { id } } }`, nil)
		s.crowd.Posts = append(s.crowd.Posts, post.Get("createPost.post.id").Str)
	}
}
