package config

// Moderation is the settings of who may join.
type Moderation struct{}

func (Moderation) check() error { return nil }
