package transport

import (
	"iter"
	"mime"
	"net/http"
	"strconv"
	"strings"
)

const (
	mediaJSON     = "application/json"
	mediaResponse = "application/graphql-response+json"
	mediaEvents   = "text/event-stream"
	mediaParts    = "multipart/mixed"
)

// accepted is what a client's Accept header allows.
type accepted struct {
	// single is the better of the two JSON types, or "" if it takes neither.
	single        string
	events, parts bool
}

func parseAccept(header http.Header) accepted {
	if header.Get("Accept") == "" {
		return accepted{single: mediaJSON}
	}
	var a accepted
	var best float64
	for c := range choices(header, "Accept") {
		switch c.name {
		case mediaEvents:
			a.events = c.quality > 0
		case mediaParts:
			// Those two parameters ask for other formats inside the same envelope.
			a.parts = a.parts || c.quality > 0 && c.params["incrementalspec"] == "" && c.params["subscriptionspec"] == ""
		case "*/*", "application/*":
			if quality := c.quality / 1000; quality > best { // A named type beats a wildcard.
				a.single, best = mediaJSON, quality
			}
		case mediaJSON, mediaResponse:
			if c.quality > best {
				a.single, best = c.name, c.quality
			}
		}
	}
	return a
}

// A choice is one item of Accept or Accept-Encoding, in lower case.
type choice struct {
	name    string
	params  map[string]string
	quality float64
}

func choices(header http.Header, name string) iter.Seq[choice] {
	return func(yield func(choice) bool) {
		for item := range strings.SplitSeq(strings.Join(header.Values(name), ","), ",") {
			if !yield(parseChoice(item)) {
				return
			}
		}
	}
}

func parseChoice(item string) choice {
	if !strings.Contains(item, ";") {
		return choice{name: strings.ToLower(strings.TrimSpace(item)), quality: 1}
	}
	name, params, _ := mime.ParseMediaType(item)
	quality, err := strconv.ParseFloat(params["q"], 64)
	if err != nil {
		quality = 1
	}
	return choice{name, params, quality}
}
