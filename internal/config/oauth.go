package config

// OAuth is the settings of the provider, and of an outside issuer.
type OAuth struct{}

func (OAuth) check() error { return nil }
