package doctor

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"tidings/internal/config"
)

// inURL finds a password even in a URL that does not parse, which is the kind that an error quotes.
var inURL = regexp.MustCompile(`://[^:/]*:(.+)@`)

// Secrets returns the passwords and keys among the settings.
func Secrets(cfg config.Config) []string {
	secrets := []string{
		cfg.SecretsPassphrase, cfg.Mongo.Password, cfg.Neo4j.Password, cfg.Redis.Password, cfg.Redis.SentinelPassword,
		cfg.S3.SecretAccessKey, cfg.ActiveMQ.Password, cfg.SMTP.Password, cfg.Solr.Password,
	}
	addresses := slices.Concat([]string{cfg.Mongo.URI, cfg.S3.Endpoint, cfg.SMTP.Address}, cfg.Neo4j.URIs, cfg.Redis.Addresses, cfg.ActiveMQ.Addresses, cfg.Solr.URLs)
	for _, address := range cfg.Subgraphs {
		addresses = append(addresses, address)
	}
	for _, address := range addresses {
		if match := inURL.FindStringSubmatch(address); match != nil {
			decoded, _ := url.PathUnescape(match[1])
			secrets = append(secrets, match[1], decoded)
		}
	}
	return slices.DeleteFunc(secrets, func(secret string) bool { return secret == "" })
}

func conceal(text string, secrets []string) string {
	// The longest go first, in case one holds another.
	for _, secret := range slices.SortedFunc(slices.Values(secrets), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		text = strings.ReplaceAll(text, secret, "***")
	}
	return text
}
