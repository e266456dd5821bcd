package solr

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"time"

	"tidings/internal/id"
)

const compactTimeout = time.Hour

// Erase implements search.Index.
func (x *Index) Erase(ctx context.Context, account id.ID) (more bool, err error) {
	body, err := json.Marshal(map[string]map[string]string{"delete": {"query": fmt.Sprintf("+site:%q +(id:%[2]q author:%[2]q)", x.site, account)}})
	if err != nil {
		return false, err
	}
	return false, x.update(ctx, nil, body)
}

// Compact implements search.Index. expungeDeletes would pass over a segment that has few deletions.
func (x *Index) Compact(ctx context.Context) error {
	_, err := x.call(ctx, form("update", url.Values{"optimize": {"true"}, "maxSegments": {"1"}}, compactTimeout))
	return err
}
