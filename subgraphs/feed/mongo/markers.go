package mongo

type marker struct{}
