package delivery

import (
	"crypto/tls"
	"io"
	"math"
	"net"
	"net/http"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const maxReplyBytes = 64 << 10

// NewClient returns a client that connects only where reach allows. That is judged on each address
// as it is dialled, so no answer from DNS gets round it, and the client takes no proxy and follows no
// redirect. secure may be nil.
func NewClient(reach Reach, secure *tls.Config, timeout time.Duration) *http.Client {
	dialer := net.Dialer{Timeout: timeout, Control: func(_, address string, _ syscall.RawConn) error { return reach.checkDial(address) }}
	return &http.Client{
		Timeout:       timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: noting{&http.Transport{
			DialContext: dialer.DialContext, TLSClientConfig: secure.Clone(), TLSHandshakeTimeout: timeout,
			ForceAttemptHTTP2: true, HTTP2: &http.HTTP2Config{SendPingTimeout: time.Minute},
			MaxIdleConns: perChannel, MaxIdleConnsPerHost: perEndpoint, IdleConnTimeout: time.Hour,
			MaxResponseHeaderBytes: maxReplyBytes, DisableCompression: true,
		}},
	}
}

// reply is what an attempt was answered, which not every service's library passes on.
type reply struct {
	status     int
	retryAfter string
}

type replyKey struct{}

// noting is a transport that notes each reply for the attempt that got it, and bounds its body.
type noting struct{ *http.Transport }

func (n noting) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := n.Transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if answer, ok := request.Context().Value(replyKey{}).(*reply); ok {
		*answer = reply{response.StatusCode, response.Header.Get("Retry-After")}
	}
	response.Body = http.MaxBytesReader(nil, response.Body, maxReplyBytes)
	return response, nil
}

// Status reads a response to its end, so that its connection can be used again, and returns its code.
func Status(response *http.Response) int {
	_, _ = io.Copy(io.Discard, response.Body) // The status has said all that matters.
	return response.StatusCode
}

// retryAfter reads the header, which holds seconds or a date. Anything else asks for no wait.
func retryAfter(header string, now time.Time) time.Duration {
	if date, err := http.ParseTime(header); err == nil {
		return date.Sub(now)
	}
	seconds, _ := strconv.ParseUint(strings.TrimSpace(header), 10, 64) // Too large a number gives the largest.
	return time.Duration(min(seconds, math.MaxInt32)) * time.Second
}
