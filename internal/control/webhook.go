package control

// Webhook is work on a partner's webhook. Exactly one field is set, besides State.
type Webhook struct {
	Set        *WebhookChange `json:"set,omitempty"`
	Show       bool           `json:"show,omitempty"`
	Remove     bool           `json:"remove,omitempty"`
	Replay     bool           `json:"replay,omitempty"`
	Deliveries *Listing       `json:"deliveries,omitempty"`
	State      string         `json:"state,omitempty"` // The only one of the deliveries to list.
}

// WebhookChange sets what is not empty.
type WebhookChange struct {
	URL       string   `json:"url"`
	Secret    string   `json:"secret"`
	Kinds     []string `json:"kinds"`
	NewSecret bool     `json:"newSecret"`
}
