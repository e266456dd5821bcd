// Package storetest owns the contract that every search engine passes.
package storetest

import (
	"testing"

	"tidings/internal/contract"
	"tidings/subgraphs/search"
)

// RunIndex checks the contract of search.Index. The index must show a put as soon as it returns.
func RunIndex(t *testing.T, open func(*testing.T) search.Index) {
	contract.Run(t, open, contract.Checks[search.Index]{
		"a post must have every phrase and tag":                       postsMatched,
		"terms are compared exactly":                                  termsExact,
		"posts page in ID order, however they arrived":                postsPaged,
		"the highest version of a post stands":                        postVersions,
		"posts are narrowed, and parts excluded":                      postsNarrowed,
		"a tally counts each account once, exactly":                   usesTallied,
		"the highest version of a use stands":                         useVersions,
		"uses are dropped by actor, and swept by age":                 usesRemoved,
		"erasure takes the uses by an account and those of its posts": usesErased,
		"profiles match by handle and by phrase":                      profilesMatched,
		"the highest version of a profile stands":                     profileVersions,
		"an erased account's documents are gone":                      erased,
	})
}
