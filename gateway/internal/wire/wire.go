// Package wire owns the messages that every stage of the gateway shares:
// requests, errors and their codes, and the graphql-transport-ws frames.
package wire

import (
	"encoding/json"

	"tidings/gateway/internal/jsontree"
)

// Request is one GraphQL operation, from a client or to a subgraph.
type Request struct {
	Query         string          `json:"query"`
	OperationName string          `json:"operationName,omitempty"`
	Variables     json.RawMessage `json:"variables,omitempty"`
}

// AppendTo appends the request as JSON. It takes Variables to be JSON already.
func (r Request) AppendTo(dst []byte) []byte {
	dst = jsontree.AppendString(append(dst, `{"query":`...), r.Query)
	if r.OperationName != "" {
		dst = jsontree.AppendString(jsontree.AppendKey(dst, "operationName"), r.OperationName)
	}
	if len(r.Variables) > 0 {
		dst = append(jsontree.AppendKey(dst, "variables"), r.Variables...)
	}
	return append(dst, '}')
}

// Subprotocol names the WebSocket protocol spoken to clients and subgraphs.
const Subprotocol = "graphql-transport-ws"

// Message is one frame of graphql-transport-ws.
type Message struct {
	ID      string          `json:"id,omitempty"`
	Type    string          `json:"type"`
	Payload json.RawMessage `json:"payload,omitempty"`
}

// The message types of graphql-transport-ws.
const (
	MessageInit      = "connection_init"
	MessageAck       = "connection_ack"
	MessagePing      = "ping"
	MessagePong      = "pong"
	MessageSubscribe = "subscribe"
	MessageNext      = "next"
	MessageError     = "error"
	MessageComplete  = "complete"
)

// The close codes of graphql-transport-ws.
const (
	CloseBadRequest     = 4400
	CloseUnauthorized   = 4401
	CloseForbidden      = 4403
	CloseBadSubprotocol = 4406
	CloseInitTimeout    = 4408
	CloseDuplicateID    = 4409
	CloseRepeatedInit   = 4429
	CloseInternal       = 4500
)
