package delivery

import (
	"errors"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"tidings/internal/fault"
)

const maxURLBytes = 4096

var errNotPublic = errors.New("its address is not public")

var (
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	nat64      = netip.MustParsePrefix("64:ff9b::/96")
	// special is what IANA sets aside, beyond what netip knows of.
	special = prefixes(
		"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "192.0.2.0/24", "192.88.99.0/24", "198.18.0.0/15", "198.51.100.0/24",
		"203.0.113.0/24", "240.0.0.0/4", "2001::/23", "2001:db8::/32", "2002::/16", "3fff::/20",
		"168.63.129.16/32", // Azure's hosts answer their guests here.
	)
)

func prefixes(networks ...string) (all []netip.Prefix) {
	for _, network := range networks {
		all = append(all, netip.MustParsePrefix(network))
	}
	return all
}

// Reach is the networks that may be dialled besides the public ones.
type Reach []netip.Prefix

// Anywhere is the Reach of addresses that only the site's settings can name.
func Anywhere() Reach { return prefixes("0.0.0.0/0", "::/0") }

func (r Reach) allows(address netip.Addr) bool {
	address = address.Unmap()
	within := func(network netip.Prefix) bool { return network.Contains(address) }
	switch {
	case slices.ContainsFunc(r, within):
		return true
	case within(nat64):
		return r.allows(netip.AddrFrom4([4]byte(address.AsSlice()[12:])))
	default:
		return address.IsGlobalUnicast() && !address.IsPrivate() && (address.Is4() || within(globalIPv6)) && !slices.ContainsFunc(special, within)
	}
}

func (r Reach) checkDial(address string) error {
	if to, err := netip.ParseAddrPort(address); err != nil || !r.allows(to.Addr()) {
		return errNotPublic
	}
	return nil
}

// CleanURL returns a URL as it is to be stored, or refuses one that could never be dialled. It looks
// up no name: where a name leads is judged each time that it is used.
func (r Reach) CleanURL(field, typed string) (string, error) {
	if len(typed) > maxURLBytes {
		return "", fault.In(field, fault.LimitExceeded, "%s is %d bytes long, and the limit is %d", field, len(typed), maxURLBytes)
	}
	u, err := url.Parse(strings.TrimSpace(typed))
	if err != nil || u.Scheme != "https" || u.Hostname() == "" || u.User != nil {
		return "", fault.Invalid(field, "%s must be a URL that starts with https://, and has no user name or password", field)
	}
	host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	last := host[strings.LastIndex(host, ".")+1:]
	if last == "localhost" {
		host = "127.0.0.1"
	}
	address, err := netip.ParseAddr(host)
	// No top-level domain starts with a digit. Some resolvers take 0x7f.1 for an address.
	numeric := last == "" || '0' <= last[0] && last[0] <= '9'
	if err == nil && !r.allows(address) || err != nil && numeric {
		return "", fault.Invalid(field, "%s must be at a public address", field)
	}
	u.Host, u.Fragment = strings.TrimSuffix(strings.ToLower(u.Host), ":443"), ""
	return u.String(), nil
}
