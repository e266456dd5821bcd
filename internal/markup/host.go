package markup

import (
	"net/netip"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

const (
	// maxHostBytes is above any name that DNS could hold. Encoding one takes time with the square of its length.
	maxHostBytes = 1000
	// maxUnspacedDomain is the most runes in a top-level domain whose script has no spaces.
	maxUnspacedDomain = 6
)

// lookup maps names as browsers do, which allow underscores and doubled hyphens.
var lookup = idna.New(idna.MapForLookup(), idna.BidiRule(), idna.StrictDomainName(false), idna.CheckHyphens(false), idna.VerifyDNSLength(true))

// dotted returns the start of s that is labels of such runes, with hyphens, underscores and single dots.
func dotted(s string, inLabel func(rune) bool) string {
	for at, r := range s {
		if !inLabel(r) && r != '-' && r != '_' && (r != '.' || strings.HasPrefix(s[at:], "..")) {
			return s[:at]
		}
	}
	return s
}

// bareHost returns the host that a Latin word is, or makes with the start of the rest of the text. With
// no scheme to go by, it must end in a real top-level domain.
func bareHost(word, rest string) string {
	host := strings.TrimRight(word, ".-_")
	name, domain := cutLast(host)
	// The name must be a word, or the items of a numbered list, such as 1.中国, would be links.
	if word == host+"." && len(domain) > 1 && strings.ContainsFunc(domain, unicode.IsLetter) {
		if foreign := leadingDomain(rest); foreign != "" {
			return word + foreign
		}
	}
	sentence := len(domain) > 1 && unicode.IsUpper(first(domain)) && unicode.IsLower(last(domain)) && first(rest) != '/' // As in "Done.It works".
	if name == "" || sentence || !topLevel(domain) {
		return ""
	}
	return host
}

// declaredHost returns the host at the start of what follows a scheme. Any script will do, as will an
// IPv4 address or a private domain such as .internal.
func declaredHost(s string) string {
	host := strings.TrimRight(dotted(s, func(r rune) bool { return inWord(r) || r != utf8.RuneError && unicode.Is(unicode.So, r) }), ".-_")
	// Prose or an emoji may touch the host's end.
	for at, r := range host {
		if r == '.' {
			label := leading(host[at+1:], latin)
			if end := at + 1 + len(label); end < len(host) && host[end] >= utf8.RuneSelf && topLevel(label) {
				return host[:end]
			}
		}
	}
	name, domain := cutLast(host)
	if _, err := netip.ParseAddr(host); err == nil || name != "" && (len(domain) > 1 && leading(domain, asciiLetter) == domain || topLevel(domain)) {
		return host
	}
	if foreign := leadingDomain(domain); name != "" && foreign != "" {
		return name + "." + foreign
	}
	if _, domain = cutLast(name); domain != name && topLevel(domain) && !latin(first(host[len(name)+1:])) {
		return name // The last dot ended a sentence.
	}
	return ""
}

// cutLast splits a host at its last dot.
func cutLast(host string) (name, domain string) {
	dot := strings.LastIndexByte(host, '.')
	return host[:max(dot, 0)], host[dot+1:]
}

// leadingDomain returns the top-level domain in another script than Latin that s starts with.
func leadingDomain(s string) string {
	word := leading(s[:min(len(s), 64)], func(r rune) bool { return inWord(r) && !latin(r) })
	if !unspaced(first(word)) {
		if topLevel(word) {
			return word
		}
		return ""
	}
	runes := []rune(word)
	for n := min(len(runes), maxUnspacedDomain); n > 1; n-- {
		if domain := string(runes[:n]); topLevel(domain) {
			return domain
		}
	}
	return ""
}

func topLevel(label string) bool {
	if len(label) < 2 || len(label) > 63 {
		return false
	}
	ascii, err := idna.Punycode.ToASCII(strings.ToLower(label))
	// Some countries are listed only by their second level, where each has co.
	_, delegated := publicsuffix.PublicSuffix("co." + ascii)
	if !delegated {
		_, delegated = publicsuffix.PublicSuffix(ascii)
	}
	return err == nil && delegated
}

// asciiHost returns a host as DNS has it, if it is well formed. Only a subdomain may hold an underscore.
func asciiHost(host string) (string, bool) {
	if len(host) > maxHostBytes {
		return "", false
	}
	labels := strings.Split(host, ".")
	for i, label := range labels {
		if strings.Trim(label, "-_") != label || i >= len(labels)-2 && strings.Contains(label, "_") {
			return "", false
		}
	}
	ascii, err := lookup.ToASCII(host)
	// Some symbols map to ASCII's punctuation, as ℀ does to a/c.
	return ascii, err == nil && dotted(ascii, latin) == ascii
}
