// Package mail owns the sending of plain-text mail.
package mail

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"

	gomail "github.com/wneessen/go-mail"

	"tidings/internal/config"
)

// Message is one mail to one address.
type Message struct {
	To, Subject, Text string
}

// Sender delivers messages. After an error it is worth trying again.
type Sender func(ctx context.Context, message Message) error

// Print returns a Sender that shows each message instead.
func Print(out io.Writer) Sender {
	return func(_ context.Context, m Message) error {
		_, err := fmt.Fprintf(out, "\nMail that a real site would send: %s\n\n%s\n", m.Subject, m.Text)
		return err
	}
}

// SMTP returns a Sender that opens a connection for each message.
func SMTP(settings config.SMTP) (Sender, error) {
	host, port, _ := net.SplitHostPort(settings.Address)
	options, err := clientOptions(settings, host, port)
	if err != nil {
		return nil, fmt.Errorf("smtp: %w", err)
	}
	return func(ctx context.Context, m Message) error {
		message := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
		message.Subject(m.Subject)
		message.SetBodyString(gomail.TypeTextPlain, m.Text)
		if errors.Join(message.From(settings.From), message.To(m.To)) != nil {
			return errors.New("an address cannot be put in a mail's header")
		}
		client, err := gomail.NewClient(host, options...)
		if err != nil {
			return err
		}
		return withoutAddress(client.DialAndSendWithContext(ctx, message))
	}, nil
}

// Check connects to the server and signs in, and sends nothing.
func Check(ctx context.Context, settings config.SMTP) error {
	host, port, _ := net.SplitHostPort(settings.Address)
	options, err := clientOptions(settings, host, port)
	if err != nil {
		return err
	}
	client, err := gomail.NewClient(host, options...)
	if err != nil {
		return err
	}
	if err := client.DialWithContext(ctx); err != nil {
		return err
	}
	return client.Close()
}

func clientOptions(settings config.SMTP, host, port string) ([]gomail.Option, error) {
	number, err := strconv.Atoi(port)
	if err != nil {
		return nil, err
	}
	secure, err := config.TLS{Enabled: true, CAFile: settings.CAFile}.Load()
	if err != nil {
		return nil, err
	}
	secure.ServerName = host
	options := []gomail.Option{gomail.WithTLSConfig(secure), gomail.WithPort(number), map[string]gomail.Option{
		"starttls": gomail.WithTLSPolicy(gomail.TLSMandatory), "tls": gomail.WithSSL(), "none": gomail.WithTLSPolicy(gomail.NoTLS),
	}[settings.Security]}
	if settings.Username != "" {
		options = append(options,
			gomail.WithSMTPAuth(gomail.SMTPAuthAutoDiscover), gomail.WithUsername(settings.Username), gomail.WithPassword(settings.Password))
	}
	return options, nil
}

// withoutAddress keeps the recipient, whom a refusal repeats, out of logs and dead letters. An
// address that the server will never take is not tried again.
func withoutAddress(err error) error {
	refusal, refused := errors.AsType[*gomail.SendError](err)
	switch {
	case !refused:
		return err
	case refusal.Reason == gomail.ErrSMTPRcptTo && refusal.ErrorCode() >= 550 && refusal.ErrorCode() <= 553:
		return nil
	default:
		return fmt.Errorf("the mail server failed at %s, with status %d", refusal.Reason, refusal.ErrorCode())
	}
}
