package control

// Account is a command about accounts and their roles.
type Account struct{}
