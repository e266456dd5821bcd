package mqtt

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/mochi-mqtt/server/v2/packets"

	"tidings/gateway/transport"
)

// admit returns the context of the caller that a CONNECT names.
func (c *connection) admit(ctx context.Context, connect packets.Packet, r *http.Request) (context.Context, error) {
	c.client.ParseConnect("", connect)
	if err := checkConnect(connect); err != nil {
		return nil, err
	}
	if state := &c.client.State; state.Keepalive == 0 || state.Keepalive > maxKeepAlive {
		state.Keepalive, state.ServerKeepalive = maxKeepAlive, true
	}
	// The user name stands in for a socket's connection parameters, as MQTT 3.1.1 has nowhere else for them.
	parameters := bytes.TrimSpace(connect.Connect.Username)
	if !bytes.HasPrefix(parameters, []byte("{")) {
		parameters = nil
	}
	token := strings.TrimPrefix(strings.TrimSpace(string(connect.Connect.Password)), "Bearer ")
	admitted, err := c.config.Door.Admit(ctx, r, parameters, token)
	if err != nil {
		return nil, err
	}
	if c.config.Sessions != nil {
		c.name = sessionName{c.config.Sessions.Owner(admitted), c.client.ID}
	}
	c.resuming = !connect.Connect.Clean
	c.lasting = c.name.owner != "" && (connect.Properties.SessionExpiryInterval > 0 || !c.modern() && c.resuming)
	if c.name.owner != "" {
		err = c.config.Door.Permit(admitted) // Opening a session is a write.
	}
	return admitted, err
}

func checkConnect(connect packets.Packet) error {
	switch code, asked := connect.ConnectValidate(), connect.Connect; {
	case connect.ProtocolVersion != 4 && connect.ProtocolVersion != 5:
		return because(packets.ErrUnsupportedProtocolVersion, "The versions are 3.1.1 and 5.")
	case code != packets.CodeSuccess && code != packets.ErrProtocolViolationFlagNoPassword: // An empty one is none.
		return code
	case len(asked.ClientIdentifier) > maxClientIDBytes:
		return because(packets.ErrClientIdentifierNotValid, fmt.Sprintf("A client id has at most %d bytes.", maxClientIDBytes))
	case asked.ClientIdentifier == "" && !asked.Clean && connect.ProtocolVersion == 4:
		return because(packets.ErrClientIdentifierNotValid, "A session needs a client id.")
	case asked.WillFlag:
		return because(packets.ErrImplementationSpecificError, "Connect without a will: nobody could receive it.")
	case connect.Properties.AuthenticationMethod != "":
		return because(packets.ErrBadAuthenticationMethod, "Send the access token as the password.")
	default:
		return nil
	}
}

// accept tells the client that it is in, and what it may not ask for.
func (c *connection) accept(present bool) error {
	properties := packets.Properties{
		MaximumPacketSize: maxPacketBytes, ResponseInfo: responseLevel, SessionExpiryIntervalFlag: true,
		RetainAvailableFlag: true, WildcardSubAvailableFlag: true, SharedSubAvailableFlag: true, SubIDAvailableFlag: true,
	}
	if c.lasting {
		properties.SessionExpiryInterval = uint32(c.config.Sessions.Lifetime().Seconds())
	}
	return c.broker.SendConnack(c.client, packets.CodeSuccess, present, &properties)
}

func (c *connection) refuse(err error) {
	reason := reasonFor(err)
	if refusal, ok := errors.AsType[*transport.Refusal](err); ok && refusal.Passing() {
		reason.Code = packets.ErrServerBusy.Code
	}
	if !c.modern() {
		reason.Code = oldConnack(reason)
	}
	_ = c.client.WritePacket(packets.Packet{FixedHeader: packets.FixedHeader{Type: packets.Connack}, ReasonCode: reason.Code, Properties: explain(err)})
}
