package config

import (
	"errors"
	"fmt"
	"net"
	"net/mail"
)

// SMTP is the server through which a site sends mail.
type SMTP struct {
	Address  string `placeholder:"HOST:PORT" help:"Mail server, for password resets and email verification. Without one, no mail is sent."`
	From     string `placeholder:"EMAIL" help:"Sender of that mail, such as \"Tidings <accounts@example.org>\"."`
	Security string `default:"starttls" enum:"starttls,tls,none" help:"How the connection is encrypted: ${enum}."`
	CAFile   string `name:"tls-ca-file" placeholder:"FILE" help:"PEM authorities to trust instead of the system's."`
	Login    `embed:""`
}

func (s SMTP) check() error {
	if s.Address == "" {
		return nil
	}
	if _, _, err := net.SplitHostPort(s.Address); err != nil {
		return fmt.Errorf("--smtp-address: %q must be a host and a port, such as mail.example.org:587", s.Address)
	}
	if _, err := mail.ParseAddress(s.From); err != nil {
		return errors.New("--smtp-from must be the address that mail comes from")
	}
	return nil
}
