package solr

import (
	"fmt"
	"net/url"
	"strconv"
)

// selection is a query made only of filters, since Solr ranks nothing.
type selection struct{ params url.Values }

func newSelection(site string, limit int) selection {
	s := selection{url.Values{
		"q": {"*:*"}, "rows": {strconv.Itoa(limit)},
		"distrib.singlePass": {"true"}, "shards.tolerant": {"false"}, "echoParams": {"none"},
		"expandMacros": {"false"}, // Or ${…} in a value would be syntax.
	}}
	s.where(match("term", "site"), site)
	return s
}

// where adds a filter for each value that is not empty. The value goes in a parameter of its own, whose
// name fills the filter's %s, so it is never parsed.
func (s selection) where(filter string, values ...string) {
	for _, value := range values {
		if value != "" {
			name := "v" + strconv.Itoa(len(s.params["fq"]))
			s.params.Set(name, value)
			s.params.Add("fq", fmt.Sprintf(filter, name))
		}
	}
}

// match returns the filter in which one of Solr's parsers compares a field with the value.
func match(parser, field string) string { return "{!" + parser + " cache=false f=" + field + " v=$%s}" }

func not(filter string) string { return "{!bool cache=false filter='*:*' must_not='" + filter + "'}" }
