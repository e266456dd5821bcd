package config

// Solr is the connection to SolrCloud.
type Solr struct {
	URLs  []string `name:"urls" placeholder:"URL" help:"Base URLs of nodes, such as http://127.0.0.1:8983/solr, tried in turn."`
	Login `embed:""`
	TLS   TLS `embed:""`
}
