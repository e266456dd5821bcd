package testrig

import (
	"crypto/tls"
	"io"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"regexp"
	"sync/atomic"
	"testing"
	"time"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/require"
)

// Mailbox is a mail server on loopback that asks for STARTTLS and a login.
type Mailbox struct {
	// Flags have a site send its mail here.
	Flags []string
	// Busy is how many more messages it will put off.
	Busy atomic.Int32

	t     testing.TB
	mails chan Mail
}

// Mail is a message that has arrived.
type Mail struct {
	To, Subject, Link, Token string
}

// NewMailbox starts a Mailbox that stops with the test.
func NewMailbox(t testing.TB) *Mailbox {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	certificate := Certificate(t)
	pair, err := tls.LoadX509KeyPair(certificate, certificate)
	require.NoError(t, err)
	m := &Mailbox{t: t, mails: make(chan Mail, 100), Flags: []string{
		"--smtp-address", listener.Addr().String(), "--smtp-from", "Demo <accounts@example.org>", "--smtp-tls-ca-file", certificate,
		"--smtp-username", "site", "--smtp-password", Password,
	}}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &delivery{box: m}, nil }))
	server.TLSConfig = &tls.Config{Certificates: []tls.Certificate{pair}}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return m
}

// Next waits for a message.
func (m *Mailbox) Next() Mail {
	m.t.Helper()
	select {
	case next := <-m.mails:
		return next
	case <-time.After(Patience):
		m.t.Fatal("no mail came")
		return Mail{}
	}
}

// Empty reports whether no message is waiting.
func (m *Mailbox) Empty() bool { return len(m.mails) == 0 }

type delivery struct {
	box      *Mailbox
	signedIn bool
	to       string
}

func (d *delivery) AuthMechanisms() []string { return []string{sasl.Plain} }
func (d *delivery) Reset()                   {}
func (d *delivery) Logout() error            { return nil }

func (d *delivery) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, username, password string) error {
		if d.signedIn = username == "site" && password == Password; !d.signedIn {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (d *delivery) Mail(string, *smtp.MailOptions) error {
	if !d.signedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (d *delivery) Rcpt(to string, _ *smtp.RcptOptions) error {
	if d.to = to; d.box.Busy.Load() > 0 {
		d.box.Busy.Add(-1)
		return &smtp.SMTPError{Code: 451, Message: "try " + to + " later"}
	}
	return nil
}

func (d *delivery) Data(r io.Reader) error {
	message, err := mail.ReadMessage(r)
	if err != nil {
		return err
	}
	text, err := io.ReadAll(quotedprintable.NewReader(message.Body))
	link := append(regexp.MustCompile(`http\S+token=(\S+)`).FindStringSubmatch(string(text)), "", "")
	d.box.mails <- Mail{To: d.to, Subject: message.Header.Get("Subject"), Link: link[0], Token: link[1]}
	return err
}
