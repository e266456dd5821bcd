package device

// Frugal reports a device that is on 2G, or whose user has asked to spend less data.
func (d Device) Frugal() bool {
	return d.SaveData != nil && *d.SaveData || d.Network != nil && (*d.Network == Slow2G || *d.Network == Net2G)
}
