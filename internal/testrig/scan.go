package testrig

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/go-stomp/stomp/v3"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/contract"
	"tidings/internal/mongodb/mongotest"
	"tidings/internal/redisdb"
)

// Each of these reads a server with its own driver, and knows nothing of how the stores lay data out.

func (s scanner) mongo() {
	ctx, database := s.t.Context(), mongotest.Database(s.t, s.cfg)
	for _, name := range contract.Must(database.ListCollectionNames(ctx, bson.M{}))(s.t) {
		var documents []bson.Raw
		require.NoError(s.t, contract.Must(database.Collection(name).Find(ctx, bson.M{}))(s.t).All(ctx, &documents))
		for _, document := range documents {
			s.see("mongo "+name+" "+document.Lookup("_id").String(), string(document))
		}
	}
}

func (s scanner) neo4j() {
	ctx, settings := s.t.Context(), s.cfg.Neo4j
	driver := contract.Must(neo4j.NewDriverWithContext(settings.URIs[0], neo4j.BasicAuth(settings.Username, settings.Password, "")))(s.t)
	defer driver.Close(ctx)
	result := contract.Must(neo4j.ExecuteQuery(ctx, driver, "MATCH (n {site: $site}) RETURN properties(n), COLLECT { MATCH (n)-[r]-() RETURN properties(r) }",
		map[string]any{"site": s.cfg.Site}, neo4j.EagerResultTransformer))(s.t)
	for _, record := range result.Records {
		s.see("neo4j", fmt.Sprint(record.Values...))
	}
}

func (s scanner) redis() {
	ctx, client := s.t.Context(), contract.Must(redisdb.NewClient(s.cfg.Redis, ""))(s.t)
	defer client.Close()
	reads := map[string][]any{"none": {"EXISTS"}, "string": {"GET"}, "hash": {"HGETALL"}, "zset": {"ZRANGE", 0, -1}}
	for _, key := range contract.Must(client.Keys(ctx, "*"+s.cfg.Site+"*").Result())(s.t) {
		read := reads[contract.Must(client.Type(ctx, key).Result())(s.t)]
		require.NotNil(s.t, read, "%s has a type that cannot be searched", key)
		value, err := client.Do(ctx, append([]any{read[0], key}, read[1:]...)...).Result()
		require.True(s.t, err == nil || errors.Is(err, redis.Nil), err)
		s.see("redis "+key, fmt.Sprint(value))
	}
}

func (s scanner) s3() {
	ctx, settings := s.t.Context(), s.cfg.S3
	client := s3.New(s3.Options{
		Region: settings.Region, BaseEndpoint: &settings.Endpoint, UsePathStyle: true,
		Credentials: credentials.NewStaticCredentialsProvider(settings.AccessKeyID, settings.SecretAccessKey, ""),
	})
	for pages := s3.NewListObjectsV2Paginator(client, &s3.ListObjectsV2Input{Bucket: &settings.Bucket, Prefix: new(s.cfg.Site + "/")}); pages.HasMorePages(); {
		for _, listed := range contract.Must(pages.NextPage(ctx))(s.t).Contents {
			object, err := client.GetObject(ctx, &s3.GetObjectInput{Bucket: &settings.Bucket, Key: listed.Key})
			if _, gone := errors.AsType[*types.NoSuchKey](err); !gone {
				require.NoError(s.t, err)
				s.see("s3 "+*listed.Key, s.read(object.Body))
			}
		}
	}
}

func (s scanner) read(body io.ReadCloser) string {
	defer body.Close()
	return string(contract.Must(io.ReadAll(body))(s.t))
}

// solr reads the site's documents, and the matching terms of every field and site. The index lists a
// deleted document's terms until it has been rewritten.
func (s scanner) solr() {
	s.collection("tidings_v1", "key", "id", "terms", "author", "tags", "handle")
	s.collection("tidings_uses_v1", "key", "author", "subjects")
}

func (s scanner) collection(name string, fields ...string) {
	ask := func(handler string, params url.Values) string {
		response := contract.Must(http.PostForm(s.cfg.Solr.URLs[0]+"/"+name+"/"+handler, params))(s.t) //nolint:bodyclose // read closes it.
		body := s.read(response.Body)
		require.Equal(s.t, http.StatusOK, response.StatusCode, body)
		return body
	}
	s.see("solr documents", gjson.Get(ask("select", url.Values{"q": {"site:" + s.cfg.Site}, "fl": {"*"}, "rows": {"100000"}}), "response.docs").Raw)
	s.see("solr terms", gjson.Get(ask("terms", url.Values{
		"terms.fl": fields, "terms.limit": {"-1"}, "terms.mincount": {"0"},
		"terms.regex": {`(?i).*(\Q` + strings.Join(s.markers, `\E|\Q`) + `\E).*`},
	}), "terms").Raw)
}

// activeMQ browses each queue that the broker's statistics name.
func (s scanner) activeMQ() {
	ctx, cancel := context.WithTimeout(s.t.Context(), Patience)
	defer cancel()
	settings := s.cfg.ActiveMQ
	conn := contract.Must(stomp.Dial("tcp", settings.Addresses[0],
		stomp.ConnOpt.Login(settings.Username, settings.Password), stomp.ConnOpt.HeartBeat(0, 0), stomp.ConnOpt.Logger(quiet{})))(s.t)
	defer func() { _ = conn.Disconnect() }()
	next := func(from *stomp.Subscription) (message *stomp.Message) {
		select {
		case message = <-from.C:
			require.NoError(s.t, message.Err)
		case <-ctx.Done():
			s.t.Fatal("the broker did not answer")
		}
		return message
	}
	const replyQueue, statistics = "/temp-queue/scan", "ActiveMQ.Statistics.Destination."
	replies := contract.Must(conn.Subscribe(replyQueue, stomp.AckAuto, stomp.SubscribeOpt.Header("transformation", "jms-map-xml")))(s.t)
	require.NoError(s.t, conn.Send("/queue/"+statistics+"tidings."+s.cfg.Site+".>", "", nil,
		stomp.SendOpt.Header("reply-to", replyQueue), stomp.SendOpt.Header(statistics+"List.End.With.Null", "true")))
	var queues []string
	named := regexp.MustCompile(`queue://([^<]+)`)
	for name := named.FindSubmatch(next(replies).Body); name != nil; name = named.FindSubmatch(next(replies).Body) {
		queues = append(queues, string(name[1]))
	}
	for _, queue := range queues {
		browsed := contract.Must(conn.Subscribe("/queue/"+queue, stomp.AckAuto, stomp.SubscribeOpt.Header("browser", "true")))(s.t)
		for message := next(browsed); message.Header.Get("browser") != "end"; message = next(browsed) {
			s.see("activemq "+queue, string(message.Body))
		}
	}
}

// quiet is the driver's logger, which would report each subscription that a disconnection ends.
type quiet struct{}

func (quiet) Debug(string)            {}
func (quiet) Info(string)             {}
func (quiet) Warning(string)          {}
func (quiet) Error(string)            {}
func (quiet) Debugf(string, ...any)   {}
func (quiet) Infof(string, ...any)    {}
func (quiet) Warningf(string, ...any) {}
func (quiet) Errorf(string, ...any)   {}
