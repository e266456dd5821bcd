package config

// Mongo is the connection to MongoDB.
type Mongo struct {
	URI      string `name:"uri" help:"Connection string that lists the members of a replica set, or mongos routers."`
	Database string `placeholder:"NAME" help:"Database that holds this site and no other (default: the site's name)."`
	Login    `embed:""`
	TLS      TLS `embed:""`
}
