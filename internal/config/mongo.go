package config

// Mongo is the connection to MongoDB.
type Mongo struct {
	URI   string `name:"uri" help:"Connection string that lists the members of a replica set, or mongos routers. The database is named after the site."`
	Login `embed:""`
	TLS   TLS `embed:""`
}
