package neo4j

import (
	"testing"

	"tidings/internal/stacktest"
	"tidings/subgraphs/social/storetest"
)

func TestLists(t *testing.T) {
	storetest.RunLists(t, func(t *testing.T) storetest.ListStore {
		store := open(t, stacktest.Config(t))
		if err := store.install(t.Context(), listRules()); err != nil {
			t.Fatal(err)
		}
		return store
	})
}
