package config

// Solr is the connection to SolrCloud.
type Solr struct {
	URLs     []string `name:"urls" placeholder:"URL" help:"Base URLs of nodes, such as http://127.0.0.1:8983/solr, tried in turn."`
	Shards   int      `default:"2" help:"Shards of the collection, when it is first made."`
	Replicas int      `default:"1" help:"Copies of each shard, when the collection is first made."`
	Login    `embed:""`
	TLS      TLS `embed:""`
}
