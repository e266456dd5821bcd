package neo4j

import (
	"testing"

	"tidings/internal/stacktest"
	"tidings/subgraphs/social/storetest"
)

func TestPersonal(t *testing.T) {
	storetest.RunPersonal(t, open(t, stacktest.Config(t)))
}
