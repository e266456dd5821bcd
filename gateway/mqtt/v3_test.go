package mqtt_test

import (
	"strings"
	"testing"

	paho "github.com/eclipse/paho.mqtt.golang"
	"github.com/eclipse/paho.mqtt.golang/packets"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestVersion311(t *testing.T) {
	for _, scheme := range []string{"tcp", "ws"} {
		t.Run(scheme, func(t *testing.T) {
			s := newSite(t)
			n := s.node()
			url := map[string]string{"tcp": "tcp://" + n.address, "ws": strings.Replace(n.url, "http", "ws", 1)}[scheme]
			payloads, lost := make(chan string, 10), make(chan error, 1)
			dial := func(token string) (paho.Client, *paho.ConnectToken) {
				c := paho.NewClient(paho.NewClientOptions().AddBroker(url).SetProtocolVersion(4).SetAutoReconnect(false).
					SetClientID("phone").SetCleanSession(false).SetUsername("any").SetPassword(token).
					SetConnectionLostHandler(func(_ paho.Client, err error) { lost <- err }).
					SetDefaultPublishHandler(func(_ paho.Client, m paho.Message) { payloads <- string(m.Payload()) }))
				connecting := c.Connect()
				connecting.Wait()
				return c, connecting.(*paho.ConnectToken)
			}
			_, refused := dial("expired")
			assert.EqualValues(t, packets.ErrRefusedNotAuthorised, refused.ReturnCode())

			c, connected := dial("ada")
			require.NoError(t, connected.Error())
			topics := map[string]byte{fromStart: 1, "#": 1, "graphql/unapproved": 1}
			subscribing := c.SubscribeMultiple(topics, nil)
			subscribing.Wait()
			assert.Equal(t, map[string]byte{fromStart: 1, "#": 0x80, "graphql/unapproved": 0x80}, subscribing.(*paho.SubscribeToken).Result())
			s.head.Add(1)
			assert.Equal(t, "ada 1", receive(t, payloads))
			s.awaitSaved("ada/phone", `"cursor":"1"`)
			c.Publish(fromStart, 0, false, "x")
			require.Error(t, receive(t, lost))

			s.head.Add(1)
			c, connected = dial("ada")
			assert.True(t, connected.SessionPresent())
			assert.Equal(t, "ada 2", receive(t, payloads))
			c.Disconnect(1000)
		})
	}
}
