package markup

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// link reads the Latin word at start, and the link that it begins, if any.
func link(body string, start int) Entity {
	word := dotted(body[start:], latin)
	end := start + len(word)
	if strings.HasPrefix(body[end:], "://") {
		return withScheme(body, end-len(webScheme(word)), end)
	}
	host := bareHost(word, body[end:])
	if host == "" {
		return Entity{End: end}
	}
	before, after := body[:start], body[start+len(host):]
	if strings.ContainsRune(`@＠#＃$/\`, last(before)) || last(before) == '.' && !strings.HasSuffix(before, "..") || strings.ContainsRune("@＠+", first(after)) {
		return Entity{End: end}
	}
	return located(body, start, "https", host, start+len(host))
}

// webScheme returns the http or https that a word ends in.
func webScheme(word string) string {
	for _, scheme := range []string{"https", "http"} {
		if n := len(word) - len(scheme); n >= 0 && strings.EqualFold(word[n:], scheme) {
			return scheme
		}
	}
	return ""
}

// withScheme reads an address whose :// is at colon. One that is no link is still passed over whole,
// so that nothing in it is taken for a tag or a mention.
func withScheme(body string, start, colon int) Entity {
	at := colon + len("://")
	host := declaredHost(body[at:])
	if host != "" && start < colon && !strings.ContainsRune("@＠#＃$", last(body[:start])) {
		if found := located(body, start, strings.ToLower(body[start:colon]), host, at+len(host)); found.Kind == Link {
			return found
		}
	}
	at += len(host)
	return Entity{End: at + len(leading(body[at:], inPath))}
}

// located completes the link whose host ends at end.
func located(body string, start int, scheme, host string, end int) Entity {
	ascii, ok := asciiHost(host)
	rest := body[end:]
	port := ""
	if number, found := strings.CutPrefix(rest, ":"); found {
		number = leading(number, digit)
		if _, err := strconv.ParseUint(number, 10, 16); err == nil {
			port = rest[:1+len(number)]
		}
	}
	// In https://bank.example@elsewhere.example, what looks like the host is a user's name.
	if rest = rest[len(port):]; !ok || first(rest) == '@' {
		return Entity{End: end}
	}
	tail := path(rest)
	return Entity{Link, start, end + len(port) + len(tail), scheme + "://" + ascii + port + escape(tail)}
}

func inPath(r rune) bool {
	if r < utf8.RuneSelf {
		return r > ' ' && r < unicode.MaxASCII && !strings.ContainsRune("<>\"`\\", r)
	}
	return inWord(r) || r == '–' || strings.ContainsRune(joiners, r)
}

// path returns the path, query and fragment at the start of s, without the sentence around them.
func path(s string) string {
	if !strings.ContainsRune("/?#", first(s)) {
		return ""
	}
	end, open, previous := 0, 0, rune(0)
	for at, r := range s {
		// Prose without spaces runs on from a link, unless it stands where only a name could.
		if !inPath(r) || unspaced(r) && (at == 1 || latin(previous) || strings.ContainsRune(".,!?)", previous)) {
			break
		}
		switch r {
		case '(', '[', '{':
			open++
		case ')', ']', '}':
			if open--; open < 0 {
				return s[:end]
			}
		}
		if previous = r; !strings.ContainsRune(".,:;!?'*([{–·・", r) {
			end = at + utf8.RuneLen(r)
		}
	}
	return s[:end]
}

// escape percent-encodes what a URL may not hold, and the apostrophe, which could end an attribute.
func escape(tail string) string {
	const hex = "0123456789abcdefABCDEF"
	var escaped strings.Builder
	for i, b := range []byte(tail) {
		stray := b == '%' && (i+2 >= len(tail) || strings.Trim(tail[i+1:i+3], hex) != "")
		if b >= utf8.RuneSelf || stray || strings.IndexByte("'^{|}", b) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return escaped.String()
}
