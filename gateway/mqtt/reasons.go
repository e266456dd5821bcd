package mqtt

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"unicode"

	"github.com/mochi-mqtt/server/v2/packets"

	"tidings/gateway/internal/wire"
	"tidings/gateway/transport"
)

var (
	errTakenOver    = because(packets.ErrSessionTakenOver, "Another connection has this client id.")
	errShuttingDown = because(packets.ErrServerShuttingDown, "The server is shutting down: connect again.")
	errStoreDown    = because(packets.ErrServerBusy, "The session could not be reached: connect again.")
	errTooSlow      = because(packets.ErrQuotaExceeded, "A message was not acknowledged in time.")
	errInternal     = because(packets.ErrUnspecifiedError, "Internal error.")
	errTooMany      = because(packets.ErrQuotaExceeded, fmt.Sprintf("A connection has at most %d subscriptions.", maxSubscriptions))
	errGone         = errors.New("the client is gone")
)

// because is a reason code with words that say what to do about it.
func because(code packets.Code, message string) packets.Code {
	return packets.Code{Code: code.Code, Reason: message}
}

// reasonFor turns a refused operation or caller into a code that CONNACK and SUBACK both allow.
func reasonFor(err error) packets.Code {
	if code, ok := errors.AsType[packets.Code](err); ok {
		return code
	}
	refusal, ok := errors.AsType[*transport.Refusal](err)
	switch {
	case ok && (refusal.Status == http.StatusUnauthorized || refusal.Status == http.StatusForbidden):
		return because(packets.ErrNotAuthorized, refusal.Message)
	case ok && refusal.Status == http.StatusTooManyRequests:
		return because(packets.ErrQuotaExceeded, refusal.Message)
	case ok && refusal.Status >= http.StatusInternalServerError:
		return because(packets.ErrUnspecifiedError, refusal.Message)
	default:
		return because(packets.ErrImplementationSpecificError, err.Error())
	}
}

// oldConnack is the return code of MQTT 3.1.1 for a refused connection.
func oldConnack(reason packets.Code) byte {
	switch reason.Code {
	case packets.ErrUnsupportedProtocolVersion.Code:
		return packets.Err3UnsupportedProtocolVersion.Code
	case packets.ErrClientIdentifierNotValid.Code:
		return packets.Err3ClientIdentifierNotValid.Code
	case packets.ErrNotAuthorized.Code, packets.ErrImplementationSpecificError.Code:
		return packets.Err3NotAuthorized.Code
	default:
		return packets.Err3ServerUnavailable.Code
	}
}

// shown returns the errors with which HTTP would answer a failure.
func shown(err error) wire.Errors {
	if refusal, ok := errors.AsType[*transport.Refusal](err); ok {
		return refusal.Shown()
	}
	if errs, ok := errors.AsType[wire.Errors](err); ok {
		return errs
	}
	return wire.Errorf(wire.BadRequest, "%s", err)
}

func codeOf(e wire.Error) string {
	var extensions struct {
		Code string `json:"code"`
	}
	_ = json.Unmarshal(e.Extensions, &extensions)
	return extensions.Code
}

// explain says why in an acknowledgement's properties. A message can quote a whole request, and a
// property has little room.
func explain(err error) packets.Properties {
	properties := packets.Properties{ReasonString: brief(err.Error())}
	if errs := shown(err); len(errs) > 0 {
		properties.User = []packets.UserProperty{{Key: "code", Val: codeOf(errs[0])}}
	}
	return properties
}

func brief(message string) string {
	const most = 500
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, strings.ToValidUTF8(message[:min(len(message), most)], ""))
}
