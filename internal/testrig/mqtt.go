package testrig

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/coder/websocket"
	"github.com/eclipse/paho.golang/packets"
	"github.com/eclipse/paho.golang/paho"
	"github.com/tidwall/gjson"
)

// ErrDisconnected is what an MQTT connection's methods return once it has ended.
var ErrDisconnected = errors.New("the MQTT connection has ended")

// MQTT is Paho's MQTT 5 client on a WebSocket, with a session that outlasts it. Its methods report
// failure by errors alone, so any goroutine may call them.
type MQTT struct {
	// Resumed is whether the site had a session, whose subscriptions are running again.
	Resumed bool
	// Paho is the client itself.
	Paho *paho.Client

	socket   *websocket.Conn
	messages chan *paho.Publish
	reasons  chan *paho.Disconnect
}

// Token returns the client's access token.
func (c *Client) Token() string { return strings.TrimPrefix(c.Header.Get("Authorization"), "Bearer ") }

// DialMQTT connects, and resumes the session of the client id if there is one. ctx bounds only that.
func (e *Endpoint) DialMQTT(ctx context.Context, token, clientID string) (*MQTT, error) {
	//nolint:bodyclose // The library owns the body.
	socket, _, err := websocket.Dial(ctx, e.URL+"/mqtt", &websocket.DialOptions{
		Subprotocols: []string{"mqtt"}, HTTPClient: &http.Client{Transport: &e.transport},
	})
	if err != nil {
		return nil, err
	}
	// The site sends no more than 32 messages ahead of their acknowledgements.
	m := &MQTT{socket: socket, messages: make(chan *paho.Publish, 64), reasons: make(chan *paho.Disconnect, 1)}
	m.Paho = paho.NewClient(paho.ClientConfig{
		Conn:                       packets.NewThreadSafeConn(websocket.NetConn(context.WithoutCancel(ctx), socket, websocket.MessageBinary)),
		EnableManualAcknowledgment: true, PacketTimeout: Patience,
		OnServerDisconnect: func(reason *paho.Disconnect) { m.reasons <- reason },
		OnPublishReceived: []func(paho.PublishReceived) (bool, error){func(received paho.PublishReceived) (bool, error) {
			m.messages <- received.Packet
			return true, nil
		}},
	})
	ack, err := m.Paho.Connect(ctx, &paho.Connect{
		ClientID: clientID, Password: []byte(token), PasswordFlag: token != "", KeepAlive: 60,
		Properties: &paho.ConnectProperties{SessionExpiryInterval: new(uint32(3600)), RequestProblemInfo: true},
	})
	if err != nil {
		_ = socket.CloseNow()
		return nil, err
	}
	m.Resumed = ack.SessionPresent
	return m, nil
}

// Subscribe asks for a persisted subscription at QoS 1: from a cursor or, given "", from what the
// session has acknowledged. To repeat the last call's cursor is also to go on from there.
func (m *MQTT) Subscribe(ctx context.Context, documentID, after string) error {
	topic := "graphql/" + url.PathEscape(documentID)
	if after != "" {
		topic += "?after=" + url.QueryEscape(after)
	}
	ack, err := m.Paho.Subscribe(ctx, &paho.Subscribe{Subscriptions: []paho.SubscribeOptions{{Topic: topic, QoS: 1}}})
	if err != nil && ack != nil {
		return fmt.Errorf("%w (%#x, %s)", err, ack.Reasons, ack.Properties.User.Get("code"))
	}
	return err
}

// Next returns the next message's payload, a whole GraphQL response, and acknowledges it.
func (m *MQTT) Next(ctx context.Context) (gjson.Result, error) {
	select {
	case message := <-m.messages:
		_ = m.Paho.Ack(message) // If that fails, the message comes again.
		return gjson.ParseBytes(message.Payload), nil
	case <-m.Paho.Done():
		return gjson.Result{}, ErrDisconnected
	case <-ctx.Done():
		return gjson.Result{}, ctx.Err()
	}
}

// Request publishes a query or mutation. Its response is a message like any other.
func (m *MQTT) Request(ctx context.Context, documentID, variables string) error {
	_, err := m.Paho.Publish(ctx, &paho.Publish{
		Topic: "graphql/" + url.PathEscape(documentID), QoS: 1, Payload: []byte(variables),
		Properties: &paho.PublishProperties{ResponseTopic: "responses"},
	})
	return err
}

// Disconnected waits for the site to end the connection, and returns its reason code.
func (m *MQTT) Disconnected(ctx context.Context) (byte, error) {
	select {
	case reason := <-m.reasons:
		return reason.ReasonCode, nil
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

// Drop cuts the connection, as a bad link would, and waits for the client's goroutines.
func (m *MQTT) Drop() {
	_ = m.socket.CloseNow()
	<-m.Paho.Done()
}
