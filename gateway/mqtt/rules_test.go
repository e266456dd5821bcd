package mqtt_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/eclipse/paho.golang/packets"
	"github.com/eclipse/paho.golang/paho"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestConnectionsAreAdmittedAsOthersAre(t *testing.T) {
	s := newSite(t)
	n := s.node()
	refused := n.dial("expired").connack
	assert.EqualValues(t, 0x87, refused.ReasonCode)
	assert.Equal(t, "expired", refused.Properties.ReasonString)
	assert.EqualValues(t, 0x89, n.dial("excess").connack.ReasonCode)
	for code, option := range map[byte]func(*paho.Connect){
		0x83: func(c *paho.Connect) { c.WillMessage = &paho.WillMessage{Topic: fromStart, Payload: []byte("x")} },
		0x85: func(c *paho.Connect) { c.ClientID = strings.Repeat("x", 257) },
	} {
		assert.Equal(t, code, n.dial("ada", option).connack.ReasonCode)
	}
	s.full.Store(true)
	assert.EqualValues(t, 0x97, n.dial("ada").connack.ReasonCode)
	s.full.Store(false)

	c := n.dial(" Bearer ada\n")
	end, _ := s.signOut.Load("ada")
	end.(context.CancelCauseFunc)(errors.New("signed out"))
	reason := receive(t, c.reasons)
	assert.EqualValues(t, 0x87, reason.ReasonCode)
	assert.Equal(t, "signed out", reason.Properties.ReasonString)
}

func TestRefusedSubscriptions(t *testing.T) {
	s := newSite(t)
	c := s.node().dial("ada")
	for topic, code := range map[string]byte{
		"graphql/unapproved": 0x87, "graphql/echo": 0x83, "graphql/": 0x83, "graphql/feed?variables=[1]": 0x83,
		"$SYS/broker/clients": 0x8F, "feed": 0x8F, "graphql/feed?tag=go": 0x8F, "graphql/%": 0x8F, "graphql/" + strings.Repeat("x", 2048): 0x8F,
	} {
		assert.Equal(t, []byte{code}, c.subscribe(topic).Reasons, topic)
	}
	assert.Equal(t, "PERSISTED_QUERY_NOT_IN_LIST", c.subscribe("graphql/unapproved").Properties.User.Get("code"))

	s.limited.Store(true)
	assert.Equal(t, []byte{0x97}, c.subscribe(fromStart).Reasons)
	s.limited.Store(false)
	for i := range 100 {
		require.Equal(t, []byte{1}, c.subscribe(fmt.Sprintf(`graphql/feed?variables={"n":%d}`, i)).Reasons)
	}
	assert.Equal(t, []byte{0x97}, c.subscribe(fromStart).Reasons)
	_, err := c.Unsubscribe(t.Context(), &paho.Unsubscribe{Topics: []string{`graphql/feed?variables={"n":0}`}})
	require.NoError(t, err)
	s.await(func() bool { return s.running.Load() == 99 })
}

func TestAResponseGoesOnlyToWhoAsked(t *testing.T) {
	s := newSite(t)
	n := s.node()
	ada := n.dial("ada", func(c *paho.Connect) { c.UsernameFlag, c.Username = true, `{"Save-Data": "on"}` })
	bo := n.dial("bo", func(c *paho.Connect) { c.Properties.MaximumPacketSize = new(uint32(500)) })
	assert.Equal(t, []byte{1}, bo.subscribe("responses/1").Reasons)
	bo.subscribe(fromStart)

	assert.Zero(t, ada.request("graphql/echo", "responses/1", `{"a":1}`))
	response := ada.peek()
	assert.Equal(t, []string{"responses/1", "7", `ada {"a":1}on`}, []string{response.Topic, string(response.Properties.CorrelationData), string(response.Payload)})
	require.NoError(t, ada.Ack(response))
	for topic, code := range map[string]string{"graphql/unapproved": "PERSISTED_QUERY_NOT_IN_LIST", fromStart: "BAD_REQUEST"} {
		ada.request(topic, "responses/1", "")
		assert.Contains(t, ada.next(), code)
	}
	for _, wrong := range [][2]string{{"responses/1", "responses/1"}, {"graphql/echo", fromStart}, {"graphql/echo", ""}, {"$SYS/x", "responses"}} {
		assert.EqualValues(t, 0x90, ada.request(wrong[0], wrong[1], "{}"), wrong)
	}

	bo.request("graphql/big", "responses/1", "")
	assert.Contains(t, bo.next(), "over your maximum packet size", "and nothing came before it")
}

// Paho will not send these itself, having read the CONNACK.
func TestWhatTheServerHasNotOffered(t *testing.T) {
	n := newSite(t).node()
	exchange := func(send func(io.Writer)) *packets.ControlPacket {
		conn, err := net.Dial("tcp", n.address)
		require.NoError(t, err)
		defer conn.Close()
		require.NoError(t, conn.SetDeadline(time.Now().Add(patience)))
		_, _ = (&packets.Connect{ProtocolName: "MQTT", ProtocolVersion: 5, CleanStart: true, KeepAlive: 1}).WriteTo(conn)
		_, err = packets.ReadPacket(conn)
		require.NoError(t, err)
		send(conn)
		answer, err := packets.ReadPacket(conn)
		require.NoError(t, err)
		return answer
	}
	ack := exchange(func(w io.Writer) {
		_, _ = (&packets.Subscribe{PacketID: 1, Subscriptions: []packets.SubOptions{
			{Topic: "#"}, {Topic: "graphql/+"}, {Topic: "responses/#"}, {Topic: "$share/all/graphql/feed"}, {Topic: "graphql/feed", QoS: 2},
		}}).WriteTo(w)
	})
	assert.Equal(t, []byte{0xA2, 0xA2, 0xA2, 0x9E, 1}, ack.Content.(*packets.Suback).Reasons)

	for code, send := range map[byte]func(io.Writer){
		0x9A: func(w io.Writer) { _, _ = (&packets.Publish{Topic: "graphql/echo", Retain: true}).WriteTo(w) },
		0x9B: func(w io.Writer) { _, _ = (&packets.Publish{Topic: "graphql/echo", QoS: 2, PacketID: 1}).WriteTo(w) },
		0x95: func(w io.Writer) { _, _ = w.Write([]byte{0x30, 0x80, 0x80, 0x80, 0x01}) }, // It announces 2 MB.
		0x81: func(w io.Writer) { _, _ = w.Write([]byte{0x82, 6, 0, 1, 0, 0, 1, 'x'}) },  // A SUBSCRIBE that is cut short.
		0x8D: func(io.Writer) {},
	} {
		assert.Equal(t, code, exchange(send).Content.(*packets.Disconnect).ReasonCode)
	}
}

func TestAConnectionThatSaysNothingIsClosed(t *testing.T) {
	s := newSite(t)
	s.timeout = 10 * time.Millisecond
	conn, err := net.Dial("tcp", s.node().address)
	require.NoError(t, err)
	defer conn.Close()
	require.NoError(t, conn.SetDeadline(time.Now().Add(patience)))
	_, err = conn.Read(make([]byte, 1))
	assert.ErrorIs(t, err, io.EOF)
}
