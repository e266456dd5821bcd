package transport

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"tidings/gateway/internal/wire"
)

const maxIDBytes = 256

// A request is one operation that a client asks for, however it was sent.
type request struct {
	document      Document
	operationName string
	variables     json.RawMessage
}

// parameters are the members of a request as they arrive.
type parameters struct {
	wire.Request
	DocumentID string `json:"documentId"`
	DocID      string `json:"doc_id"`
	// Relay's name for it, which other clients use for a value of their own beside the query.
	ID         json.RawMessage `json:"id"`
	Extensions json.RawMessage `json:"extensions"`
}

type extensions struct {
	PersistedQuery *struct {
		Version int    `json:"version"`
		Hash    string `json:"sha256Hash"`
	} `json:"persistedQuery"`
}

func badRequest(status int, format string, args ...any) *Refusal {
	return &Refusal{Status: status, Code: wire.BadRequest, Message: fmt.Sprintf(format, args...)}
}

func readRequest(w http.ResponseWriter, r *http.Request) (request, *Refusal) {
	if r.Method == http.MethodGet {
		query := r.URL.Query()
		return parameters{
			Request:    wire.Request{Query: query.Get("query"), OperationName: query.Get("operationName"), Variables: []byte(query.Get("variables"))},
			DocumentID: query.Get("documentId"), DocID: cmp.Or(query.Get("doc_id"), query.Get("id")), Extensions: []byte(query.Get("extensions")),
		}.check()
	}
	// No HTML form can send this type, which keeps other sites from forging requests.
	media := parseChoice(r.Header.Get("Content-Type"))
	if charset := media.params["charset"]; media.name != mediaJSON || charset != "" && !strings.EqualFold(charset, "utf-8") {
		return request{}, badRequest(http.StatusUnsupportedMediaType, "A POST needs the header Content-Type: application/json, and a body in UTF-8.")
	}
	// The length is only the client's word, so little is set aside for it.
	body := bytes.NewBuffer(make([]byte, 0, min(max(r.ContentLength, 0), 8<<10)+bytes.MinRead))
	_, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	if errors.As(err, new(*http.MaxBytesError)) {
		return request{}, &Refusal{Status: http.StatusRequestEntityTooLarge, Code: wire.LimitExceeded, Message: "The request body is larger than 1 MB."}
	}
	if err != nil {
		return request{}, badRequest(http.StatusBadRequest, "The request body could not be read.")
	}
	return decodeRequest(bytes.TrimPrefix(body.Bytes(), []byte("\uFEFF")))
}

func decodeRequest(body []byte) (request, *Refusal) {
	var p parameters
	err := json.Unmarshal(body, &p)
	switch mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); {
	case err == nil:
		return p.check()
	case !ok:
		return request{}, badRequest(http.StatusBadRequest, "The request is not valid JSON: %v.", err)
	case mismatch.Field == "":
		return request{}, badRequest(http.StatusBadRequest, `The request must be one JSON object, such as {"query": "…"}.`)
	default:
		return request{}, badRequest(http.StatusBadRequest, `"query", "operationName" and "documentId" must be strings.`)
	}
}

func (p parameters) check() (request, *Refusal) {
	var id string
	var e extensions
	if len(p.ID) > 0 {
		_ = json.Unmarshal(p.ID, &id)
	}
	document := Document{Query: p.Query, ID: cmp.Or(p.DocumentID, p.DocID, id)}
	switch {
	case !isObjectOrNull(p.Variables):
		return request{}, badRequest(http.StatusBadRequest, `"variables" must be a JSON object.`)
	case !isObjectOrNull(p.Extensions):
		return request{}, badRequest(http.StatusBadRequest, `"extensions" must be a JSON object.`)
	case len(p.Extensions) > 0 && json.Unmarshal(p.Extensions, &e) != nil, e.PersistedQuery != nil && e.PersistedQuery.Version != 1:
		return request{}, badRequest(http.StatusBadRequest, `"persistedQuery" must have "version": 1 and a "sha256Hash".`)
	case e.PersistedQuery != nil:
		document.Hash = e.PersistedQuery.Hash
	}
	switch {
	case document == Document{}:
		return request{}, badRequest(http.StatusBadRequest, `The request has no "query" and no "documentId".`)
	case document.Query == "" && max(len(document.ID), len(document.Hash)) > maxIDBytes:
		return request{}, badRequest(http.StatusBadRequest, "A document's id has at most %d characters.", maxIDBytes)
	}
	return request{document, p.OperationName, p.Variables}, nil
}

func isObjectOrNull(raw json.RawMessage) bool {
	return len(raw) == 0 || json.Unmarshal(raw, &struct{}{}) == nil
}
