package neo4j

import (
	"testing"

	"tidings/internal/stacktest"
	"tidings/subgraphs/social/storetest"
)

func TestLists(t *testing.T) {
	storetest.RunLists(t, func(t *testing.T) storetest.ListStore { return open(t, stacktest.Config(t)) })
}
