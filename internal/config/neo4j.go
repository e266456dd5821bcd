package config

// Neo4j is the connection to Neo4j.
type Neo4j struct {
	URIs     []string `name:"uris" placeholder:"URI" help:"neo4j:// addresses of a cluster's routers, or the bolt:// address of one server."`
	Database string   `default:"neo4j" help:"Database to use."`
	Login    `embed:""`
	TLS      TLS `embed:""`
}
