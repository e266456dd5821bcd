package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"testing"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"tidings/internal/contract"
	"tidings/internal/control"
	"tidings/internal/testrig"
	"tidings/subgraphs/notifications/push/pushtest"
)

func TestWebhooks(t *testing.T) {
	t.Parallel()
	receivers := pushtest.Start(t)
	site := testrig.Start(t, append(receivers.Flags, "--webhook-ttl=1h", "--auth-token-lifetime=100h")...)
	author := site.SignUp("author")
	partner := func(name string, task control.Partner) string {
		task.Name = name
		return site.Run(control.Task{Partner: &task})
	}
	webhook := func(name string, task control.Webhook) string { return partner(name, control.Partner{Webhook: &task}) }
	add := func(name string, reply pushtest.Reply, kinds ...string) (secret string) {
		receivers.Reply(name, reply)
		partner(name, control.Partner{Create: &control.Create{}})
		return gjson.Get(webhook(name, control.Webhook{Set: &control.WebhookChange{URL: receivers.Hook(name), Kinds: kinds}}), "secret").Str
	}
	// await waits until a partner's records, the latest first, have these states, status codes and numbers of attempts.
	await := func(name string, want ...string) {
		t.Helper()
		site.Settle()
		var got []string
		defer func() { assert.Equal(t, want, got, name) }()
		testrig.Until(t, name+" has its records", func() bool {
			got = nil
			for _, r := range gjson.Parse(webhook(name, control.Webhook{Deliveries: &control.Listing{JSON: true}})).Array() {
				got = append(got, fmt.Sprint(r.Get("state"), " ", r.Get("status"), " ", r.Get("attempts")))
			}
			return assert.ObjectsAreEqual(want, got)
		})
	}
	verify := func(secret string, request pushtest.Request) error {
		return contract.Must(standard.NewWebhook(secret))(t).Verify(request.Payload, request.Header)
	}
	const sent = "DELIVERED 204 1"

	t.Log("A partner gets the kinds that it asked for, signed, of public posts only, once.")
	secret, other := add("news", pushtest.Reply{}), add("archive", pushtest.Reply{}, "Post.Deleted")
	hidden, post := author.Post("for followers", vars{"visibility": "FOLLOWERS"}), author.Post("first words")
	await("news", sent)
	renewed := gjson.Get(webhook("news", control.Webhook{Set: &control.WebhookChange{NewSecret: true}}), "secret").Str
	author.Do(`mutation($id: ID!) { editPost(input: {id: $id, text: "second words"}) { __typename } }`, vars{"id": post})
	await("news", sent, sent)
	author.Delete(hidden)
	author.Delete(post)
	await("archive", sent)
	site.Repeat(rand.New(rand.NewPCG(1, 1)), 1000)
	await("news", sent, sent, sent)
	requests := receivers.Requests("news")
	require.Len(t, requests, 3)
	for i, want := range []string{`["post.created",%q,"first words"]`, `["post.updated",%q,"second words"]`, `["post.deleted",%q]`} {
		assert.Equal(t, fmt.Sprintf(want, post), gjson.GetBytes(requests[i].Payload, "[type,data.postId,data.post.text]").Raw)
		assert.NoError(t, verify(secret, requests[i]))
		assert.Equal(t, i > 0, verify(renewed, requests[i]) == nil, "both secrets sign after a change")
		assert.Error(t, verify(other, requests[i]))
	}
	assert.Empty(t, site.Search(secret[6:], renewed[6:], "/hook/news"), "they are stored only sealed")
	webhook("news", control.Webhook{Remove: true})

	t.Log("Failures are retried, no redirect is followed, 410 ends a webhook, and a partner that is shut out gets no more.")
	busy := pushtest.Reply{Status: http.StatusTooManyRequests, RetryAfter: "600"}
	for _, name := range []string{"busy", "revoked", "narrowed"} {
		add(name, busy)
	}
	add("moved", pushtest.Reply{Status: http.StatusTemporaryRedirect, RetryAfter: "3600"})
	add("gone", pushtest.Reply{Status: http.StatusGone})
	author.Post("more words")
	for _, name := range []string{"busy", "revoked", "narrowed"} {
		await(name, "PENDING 429 1")
	}
	await("moved", "EXPIRED 307 1")
	await("gone", "FAILED 410 1")
	assert.Empty(t, receivers.Requests("elsewhere"))
	assert.Equal(t, "gone has no webhook.", webhook("gone", control.Webhook{Show: true}))
	receivers.Reply("busy", pushtest.Reply{})
	receivers.Reply("moved", pushtest.Reply{})
	partner("revoked", control.Partner{Revoke: true})
	partner("narrowed", control.Partner{Update: &control.Terms{Scopes: []string{"search"}}})
	site.Advance(10 * time.Minute)
	assert.Equal(t, "Queued 1 deliveries again.", webhook("moved", control.Webhook{Replay: true}))
	await("moved", "DELIVERED 204 2")
	await("busy", "DELIVERED 204 2")
	requests = receivers.Requests("busy")
	assert.Equal(t, requests[0].Header.Get("Webhook-Id"), requests[1].Header.Get("Webhook-Id"))

	t.Log("A post that is hidden while its delivery waits is not sent.")
	receivers.Reply("busy", busy)
	author.Post("soon private")
	await("busy", "PENDING 429 1", "DELIVERED 204 2")
	author.Do(`mutation { updateProfile(input: {private: true}) { __typename } }`)
	site.Settle()
	site.Advance(10 * time.Minute)
	await("busy", "WITHDRAWN 429 1", "DELIVERED 204 2")
	await("revoked", "WITHDRAWN 429 1")
	await("narrowed", "WITHDRAWN 429 1")
	assert.Len(t, receivers.Requests("news"), 3)
}
