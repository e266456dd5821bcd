package transport

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strconv"
	"strings"

	"tidings/gateway/internal/wire"
)

const (
	mediaJSON     = "application/json"
	mediaResponse = "application/graphql-response+json"
	mediaEvents   = "text/event-stream"
)

// accepted is what a client's Accept header allows.
type accepted struct {
	// single is the better of the two JSON types, or "" if it takes neither.
	single string
	events bool
}

func parseAccept(header http.Header) accepted {
	ranges := strings.Join(header.Values("Accept"), ",")
	if ranges == "" {
		return accepted{single: mediaJSON}
	}
	var a accepted
	var best float64
	for part := range strings.SplitSeq(ranges, ",") {
		media, params, _ := mime.ParseMediaType(part)
		quality, err := strconv.ParseFloat(params["q"], 64)
		if err != nil {
			quality = 1
		}
		switch media {
		case mediaEvents:
			a.events = quality > 0
		case "*/*", "application/*":
			if quality /= 1000; quality > best { // A named type beats a wildcard.
				a.single, best = mediaJSON, quality
			}
		case mediaJSON, mediaResponse:
			if quality > best {
				a.single, best = media, quality
			}
		}
	}
	return a
}

// parameters are the members of a request, however it was sent.
type parameters struct {
	wire.Request
	Extensions json.RawMessage `json:"extensions"`
}

func badRequest(status int, format string, args ...any) *Refusal {
	return &Refusal{Status: status, Code: wire.BadRequest, Message: fmt.Sprintf(format, args...)}
}

func readRequest(w http.ResponseWriter, r *http.Request) (wire.Request, *Refusal) {
	if r.Method == http.MethodGet {
		query := r.URL.Query()
		return parameters{
			wire.Request{Query: query.Get("query"), OperationName: query.Get("operationName"), Variables: []byte(query.Get("variables"))},
			[]byte(query.Get("extensions")),
		}.check()
	}
	// No HTML form can send this type, which keeps other sites from forging requests.
	media, params, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	if charset := params["charset"]; media != mediaJSON || charset != "" && !strings.EqualFold(charset, "utf-8") {
		return wire.Request{}, badRequest(http.StatusUnsupportedMediaType, "A POST needs the header Content-Type: application/json, and a body in UTF-8.")
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	if errors.As(err, new(*http.MaxBytesError)) {
		return wire.Request{}, &Refusal{Status: http.StatusRequestEntityTooLarge, Code: wire.LimitExceeded, Message: "The request body is larger than 1 MB."}
	}
	if err != nil {
		return wire.Request{}, badRequest(http.StatusBadRequest, "The request body could not be read.")
	}
	return decodeRequest(body)
}

func decodeRequest(body []byte) (wire.Request, *Refusal) {
	var p parameters
	err := json.Unmarshal(body, &p)
	switch mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); {
	case err == nil:
		return p.check()
	case !ok:
		return wire.Request{}, badRequest(http.StatusBadRequest, "The request is not valid JSON: %v.", err)
	case mismatch.Field == "":
		return wire.Request{}, badRequest(http.StatusBadRequest, `The request must be one JSON object, such as {"query": "…"}.`)
	default:
		return wire.Request{}, badRequest(http.StatusBadRequest, `"query" and "operationName" must be strings.`)
	}
}

func (p parameters) check() (wire.Request, *Refusal) {
	switch {
	case p.Query == "":
		return wire.Request{}, badRequest(http.StatusBadRequest, `The request has no "query".`)
	case !isObjectOrNull(p.Variables):
		return wire.Request{}, badRequest(http.StatusBadRequest, `"variables" must be a JSON object.`)
	case !isObjectOrNull(p.Extensions):
		return wire.Request{}, badRequest(http.StatusBadRequest, `"extensions" must be a JSON object.`)
	}
	return p.Request, nil
}

func isObjectOrNull(raw json.RawMessage) bool {
	return len(raw) == 0 || json.Unmarshal(raw, &struct{}{}) == nil
}
