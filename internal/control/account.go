package control

// Account is a command about accounts, their roles and invitations. Beside Handle, exactly one field is set.
type Account struct {
	Handle string `json:"handle"` // Empty for invitations.

	Create      *NewAccount `json:"create,omitempty"`
	Role        *string     `json:"role,omitempty"`
	Suspended   *bool       `json:"suspended,omitempty"`
	Invite      *Invite     `json:"invite,omitempty"`
	Invitations *Listing    `json:"invitations,omitempty"`
	Uninvite    *string     `json:"uninvite,omitempty"` // An invitation's ID.
}

// NewAccount makes an account, whoever may sign up.
type NewAccount struct {
	Role     string `json:"role"`
	Password string `json:"password"` // Empty to have one generated.
}

// Invite makes an invitation.
type Invite struct {
	Uses int `json:"uses"`
	Days int `json:"days"`
}
