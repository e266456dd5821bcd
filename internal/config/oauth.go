package config

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
)

// OAuth is the settings of an outside issuer.
type OAuth struct {
	Issuer   string `name:"outside-issuer" placeholder:"URL" help:"An OpenID provider whose tokens sign in here too. Each of its users gets an account on first use."`
	Audience string `name:"outside-audience" placeholder:"AUD" help:"What the aud claim of those tokens must hold."`
}

func (o OAuth) check() error {
	if (o.Issuer == "") != (o.Audience == "") {
		return errors.New("--outside-issuer and --outside-audience go together")
	}
	if o.Issuer == "" {
		return nil
	}
	if u, err := url.Parse(o.Issuer); err == nil && u.Host != "" && u.RawQuery == "" && u.Fragment == "" {
		address, _ := netip.ParseAddr(u.Hostname())
		if u.Scheme == "https" || u.Scheme == "http" && (address.IsLoopback() || u.Hostname() == "localhost") {
			return nil
		}
	}
	return fmt.Errorf("--outside-issuer: %q must be a URL with no query that starts with https://, or on loopback with http://", o.Issuer)
}
