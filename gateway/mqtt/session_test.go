package mqtt_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/eclipse/paho.golang/paho"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const fromStart = "graphql/feed?after=0"

func TestASessionResumesOnAnyNodeFromWhatWasAcknowledged(t *testing.T) {
	s := newSite(t)
	one, two := s.node(), s.node()
	s.head.Store(3)
	first := one.dial("ada", lasting)
	assert.False(t, first.connack.SessionPresent)
	assert.Equal(t, []byte{1}, first.subscribe(fromStart).Reasons)
	assert.Equal(t, "ada 1", first.next())
	s.awaitSaved("ada/phone", `"cursor":"1"`)
	assert.Equal(t, fromStart, first.peek().Topic)

	// The first connection is still open, as one is that has lost its link.
	second := two.dial("ada", lasting)
	assert.True(t, second.connack.SessionPresent)
	assert.Equal(t, "ada 2", second.next())
	second.subscribe(fromStart)
	s.head.Add(1)
	assert.Equal(t, []string{"ada 3", "ada 4"}, []string{second.next(), second.next()}, "subscribing again changes nothing")
	s.awaitSaved("ada/phone", `"cursor":"4"`)

	_, _ = first.Unsubscribe(t.Context(), &paho.Unsubscribe{Topics: []string{fromStart}})
	assert.EqualValues(t, 0x8E, first.reason())
	s.awaitSaved("ada/phone", `"cursor":"4"`)

	second.subscribe("graphql/feed?after=2")
	assert.Equal(t, "ada 3", second.next(), "a new cursor wins")
	s.await(func() bool { return s.running.Load() == 1 })
}

func TestAClientIDIsItsOwnersAlone(t *testing.T) {
	s := newSite(t)
	n := s.node()
	ada := n.dial("ada", lasting)
	ada.subscribe(fromStart)
	bo, nobody := n.dial("bo", lasting), n.dial("", lasting)
	assert.False(t, bo.connack.SessionPresent)
	assert.Zero(t, *nobody.connack.Properties.SessionExpiryInterval)
	bo.subscribe(fromStart)
	s.head.Add(1)
	assert.Equal(t, "ada 1", ada.next())
	assert.Equal(t, "bo 1", bo.next())

	assert.True(t, n.dial("ada", lasting).connack.SessionPresent)
	assert.EqualValues(t, 0x8E, ada.reason())
	assert.False(t, n.dial("ada").connack.SessionPresent)
	assert.False(t, n.dial("ada", lasting).connack.SessionPresent, "a clean start has ended it")
}

func TestWithNoCursorToResumeFromThereIsAGap(t *testing.T) {
	s := newSite(t)
	n := s.node()
	for range 2 { // With no session, and then with one that has had no event.
		c := n.dial("ada", lasting)
		c.subscribe("graphql/feed")
		assert.Contains(t, c.next(), `"code":"GAP"`)
		c.drop()
		s.head.Add(1)
	}
	s.await(func() bool { return s.running.Load() == 0 })
	c := n.dial("ada")
	c.subscribe("graphql/feed")
	s.await(func() bool { return s.running.Load() == 1 })
	s.head.Add(1)
	assert.Equal(t, "ada 3", c.next(), "a clean start expects nothing")
}

func TestFailuresThatPassKeepTheSession(t *testing.T) {
	s := newSite(t)
	n := s.node()
	c := n.dial("ada", lasting)
	c.subscribe(fromStart)
	s.broken.Store(true)
	assert.EqualValues(t, 0x89, c.reason())
	s.broken.Store(false)

	s.storeDown.Store(true)
	assert.EqualValues(t, 0x89, n.dial("ada", lasting).connack.ReasonCode)
	s.storeDown.Store(false)

	c = n.dial("ada", lasting)
	s.head.Add(1)
	assert.Equal(t, "ada 1", c.next())
	s.storeDown.Store(true)
	_, err := c.Subscribe(t.Context(), &paho.Subscribe{Subscriptions: []paho.SubscribeOptions{{Topic: "graphql/once"}}})
	require.Error(t, err, "what is not saved is not granted")
	assert.EqualValues(t, 0x89, c.reason())
}

func TestASubscriptionThatEndsSaysSoAndLeavesTheSession(t *testing.T) {
	s := newSite(t)
	n := s.node()
	c := n.dial("ada", lasting)
	c.subscribe(`graphql/once?variables={"tag":"c%2B%2B"}`)
	assert.Equal(t, []string{`ada {"tag":"c++"}`, ""}, []string{c.next(), c.next()})
	c.subscribe("graphql/feed?after=nonsense")
	assert.Contains(t, c.next(), "BAD_USER_INPUT")
	assert.Empty(t, c.next())
	s.awaitSaved("ada/phone", `[]`)

	c.subscribe(fromStart)
	s.withdrawn.Store(true)
	c = n.dial("ada", lasting)
	assert.Contains(t, c.next(), "PERSISTED_QUERY_NOT_IN_LIST")
	assert.Empty(t, c.next())
	s.awaitSaved("ada/phone", `[]`)
}

func TestADrainSavesBeforeItSendsClientsAway(t *testing.T) {
	s := newSite(t)
	n := s.node()
	s.head.Store(2)
	c := n.dial("ada", lasting, func(c *paho.Connect) { c.Properties.ReceiveMaximum = new(uint16(1)) })
	c.subscribe(fromStart)
	c.next()
	c.peek() // So the first is acknowledged.
	n.close()
	assert.EqualValues(t, 0x8B, c.reason())
	assert.Equal(t, "ada 2", s.node().dial("ada", lasting).next())
}

func TestAClientThatDoesNotAcknowledgeIsDroppedAndHoldsUpNobody(t *testing.T) {
	s := newSite(t)
	patient := s.node()
	s.timeout = 500 * time.Millisecond
	s.head.Store(200)
	slow, quick := s.node().dial("ada", lasting), patient.dial("bo")
	slow.subscribe(fromStart)
	quick.subscribe(fromStart)
	for i := range 200 {
		require.Equal(t, fmt.Sprint("bo ", i+1), quick.next())
	}
	assert.EqualValues(t, 0x97, slow.reason())
	s.await(func() bool { return s.running.Load() == 1 && s.sent.Load() >= 232 })
	assert.EqualValues(t, 200+32, s.sent.Load())
	assert.Equal(t, "ada 1", patient.dial("ada", lasting).next())
}
