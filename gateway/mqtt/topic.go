package mqtt

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/mochi-mqtt/server/v2/packets"
)

const (
	operationPrefix = "graphql/"
	responseLevel   = "responses"
	maxTopicBytes   = 2 << 10
)

// A topic names a persisted operation: graphql/ID?variables=JSON&after=CURSOR.
type topic struct {
	document  string
	variables json.RawMessage
	after     string
}

// stream is the same for topics that differ only in where they start.
func (t topic) stream() string { return url.PathEscape(t.document) + "?" + string(t.variables) }

func parseTopic(name string) (topic, error) {
	invalid := func(format string, args ...any) (topic, error) {
		return topic{}, because(packets.ErrTopicFilterInvalid, fmt.Sprintf(format, args...))
	}
	rest, named := strings.CutPrefix(name, operationPrefix)
	switch {
	case strings.HasPrefix(name, "$share/"):
		return topic{}, because(packets.ErrSharedSubscriptionsNotSupported, "Subscriptions cannot be shared.")
	case strings.ContainsAny(name, "+#"):
		return topic{}, because(packets.ErrWildcardSubscriptionsNotSupported, "There are no wildcards. In a value, write + as %2B and # as %23.")
	case len(name) > maxTopicBytes:
		return invalid("A topic has at most %d bytes.", maxTopicBytes)
	case !named:
		return invalid("A topic is %sID, where ID is a persisted document's.", operationPrefix)
	}
	path, query, _ := strings.Cut(rest, "?")
	document, err := url.PathUnescape(path)
	if err != nil {
		return invalid("The document's id is not percent-encoded: %v.", err)
	}
	parameters, err := url.ParseQuery(query)
	if err != nil {
		return invalid("The topic's parameters are not percent-encoded: %v.", err)
	}
	for parameter := range parameters {
		if parameter != "variables" && parameter != "after" {
			return invalid("A topic's parameters are variables and after, and %q is neither.", parameter)
		}
	}
	return topic{document, json.RawMessage(parameters.Get("variables")), strings.TrimSpace(parameters.Get("after"))}, nil
}

// forResponses reports whether a client may have its responses sent under a name. It is only a
// label, since a response goes to the connection that asked.
func forResponses(name string) bool {
	return len(name) <= maxTopicBytes && !strings.ContainsAny(name, "+#") && !strings.HasPrefix(name, "$") &&
		!strings.HasPrefix(name, operationPrefix) && slices.Contains(strings.Split(name, "/"), responseLevel)
}
