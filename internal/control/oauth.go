package control

// OAuth is a command about the OAuth provider.
type OAuth struct{}
