package e2e

import (
	"archive/zip"
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"io/fs"
	mathrand "math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/testrig"
	"tidings/subgraphs/notifications/push/pushtest"
)

const registerPush = `mutation($input: RegisterPushInput!) { registerPush(input: $input) { registration { service } } }`

// pushed is a login session that is registered with one of the loopback services.
type pushed struct {
	*testrig.Client
	t        *testing.T
	services *pushtest.Server
	service  string
	name     string // At that service.
	input    vars
}

func (p *pushed) register(t *testing.T) {
	p.t, p.name = t, hex.EncodeToString([]byte(rand.Text()))
	p.input = vars{"service": p.service, "token": p.name}
	if p.service == "WEB_PUSH" {
		p.input["token"], p.input["p256dh"], p.input["auth"] = p.services.Subscribe(p.name, p.Do(`{ pushServices { webPushKey } }`).Get("pushServices.webPushKey").Str)
	}
	p.Do(registerPush, vars{"input": p.input})
}

func (p *pushed) registered() bool {
	return p.Do(`{ pushRegistration { service } }`).Get("pushRegistration.service").Str == p.service
}

func (p *pushed) records() []gjson.Result {
	return p.Do(`{ pushDeliveries(first: 100) { id state statusCode attempts reason } }`).Get("pushDeliveries").Array()
}

// await waits until the latest record has a state, status code, number of attempts and reason that begin so.
func (p *pushed) await(want string) (latest gjson.Result) {
	p.t.Helper()
	var got string
	defer func() { assert.True(p.t, strings.HasPrefix(got, want), "%s: %s", p.service, got) }()
	testrig.Until(p.t, p.service+" has a record that is "+want, func() bool {
		latest = append(p.records(), gjson.Result{})[0]
		got = fmt.Sprint(latest.Get("state"), " ", latest.Get("statusCode").Int(), " ", latest.Get("attempts"), " ", latest.Get("reason"))
		return strings.HasPrefix(got, want)
	})
	return latest
}

func (p *pushed) requests() []pushtest.Request { return p.services.Requests(p.name) }

func (p *pushed) reply(reply pushtest.Reply) { p.services.Reply(p.name, reply) }

func TestPush(t *testing.T) {
	t.Parallel()
	services := pushtest.Start(t)
	site := testrig.Start(t, append(services.Flags, "--push-timeout=3s", "--push-ttl=3h", "--auth-token-lifetime=100h")...)
	reader, writer := site.SignUp("reader"), site.SignUp("writer")
	iphone := &pushed{Client: reader, services: services, service: "APNS"}
	android := &pushed{Client: site.SignIn("reader", testrig.Password), services: services, service: "FCM"}
	browser := &pushed{Client: site.SignIn("reader", testrig.Password), services: services, service: "WEB_PUSH"}
	all, accepted := []*pushed{iphone, android, browser}, map[*pushed]int{iphone: 200, android: 200, browser: 201}
	scenario := func(name string, run func(t *testing.T)) {
		if !t.Run(name, func(t *testing.T) {
			for _, device := range all {
				device.register(t)
			}
			run(t)
		}) {
			t.FailNow()
		}
	}
	mention := func(text string, more ...vars) string {
		defer site.Settle()
		return writer.Post("@reader "+text, more...)
	}
	busy := pushtest.Reply{Status: http.StatusServiceUnavailable, RetryAfter: "600"}
	const waiting = "PENDING 503 1"

	scenario("each service gets one push, cut to its limit", func(t *testing.T) {
		const family = "👨\u200d👩\u200d👧\u200d👦"
		post := mention(strings.Repeat(family, 200))
		site.Repeat(mathrand.New(mathrand.NewPCG(1, 1)), 1000)
		site.Settle()
		for device, shown := range map[*pushed]string{iphone: "aps.alert.", android: "notification.", browser: ""} {
			record := device.await(fmt.Sprintf("DELIVERED %d 1", accepted[device]))
			require.Len(t, device.records(), 1)
			require.Len(t, device.requests(), 1)
			payload := gjson.ParseBytes(device.requests()[0].Payload)
			assert.Equal(t, "writer mentioned you", payload.Get(shown+"title").Str)
			assert.Regexp(t, "^@reader ("+family+"){130,199}…$", payload.Get(shown+"body").Str)
			assert.Equal(t, fmt.Sprintf(`[%q,"MENTION",%q]`, record.Get("id").Str, post), payload.Get("data.[deliveryId,kind,postId]").Raw)
			assert.Empty(t, site.Search(device.name), "a token is stored only sealed")
		}
	})

	scenario("a content warning stands in for the text", func(t *testing.T) {
		mention("the ending", vars{"contentWarning": "spoilers"})
		browser.await("DELIVERED")
		assert.Equal(t, "spoilers", gjson.GetBytes(browser.requests()[0].Payload, "body").Str)
	})

	scenario("429 and time-outs are retried until the time to live, and keep the device", func(t *testing.T) {
		for _, device := range all {
			device.reply(pushtest.Reply{Status: http.StatusTooManyRequests, RetryAfter: "3600"})
		}
		mention("again")
		for _, device := range all {
			device.await("PENDING 429 1")
		}
		iphone.reply(pushtest.Reply{})
		android.reply(pushtest.Reply{Hang: true})
		browser.reply(pushtest.Reply{Status: http.StatusTooManyRequests, RetryAfter: "7200"})
		site.Advance(time.Hour)
		iphone.await("DELIVERED 200 2")
		browser.await("EXPIRED 429 2")
		android.await("PENDING 0 2 it timed out")
		site.Advance(2 * time.Hour)
		android.await("EXPIRED 0 2")
		for _, device := range all {
			assert.True(t, device.registered(), device.service)
		}
	})

	scenario("a dead token is removed", func(t *testing.T) {
		for _, round := range []struct {
			replies [3]pushtest.Reply
			kept    bool
		}{
			{[3]pushtest.Reply{{Status: 400, Reason: "BadTopic"}, {Status: 400, Reason: "INVALID_ARGUMENT message.data"}, {Status: 413}}, true},
			{[3]pushtest.Reply{{Status: 410, Reason: "Unregistered"}, {Status: 404, Reason: "UNREGISTERED"}, {Status: 410}}, false},
			{[3]pushtest.Reply{{Status: 400, Reason: "BadDeviceToken"}, {Status: 400, Reason: "INVALID_ARGUMENT message.token"}, {Status: 404}}, false},
		} {
			for i, device := range all {
				device.register(t)
				device.reply(round.replies[i])
			}
			mention("anyone there?")
			for i, device := range all {
				device.await(fmt.Sprintf("FAILED %d 1", round.replies[i].Status))
				assert.Equal(t, round.kept, device.registered(), round.replies[i])
			}
		}
	})

	scenario("acknowledging or reading takes a push out of the queue", func(t *testing.T) {
		const acknowledge = `mutation($id: ID!) { acknowledgePush(id: $id) { delivery { state } } }`
		iphone.reply(busy)
		android.reply(busy)
		mention("seen?")
		push := vars{"id": iphone.await(waiting).Get("id").Str}
		assert.Equal(t, "NOT_FOUND id", writer.Refused(acknowledge, push))
		for range 2 {
			assert.Equal(t, "ACKNOWLEDGED", iphone.Do(acknowledge, push).Get("acknowledgePush.delivery.state").Str)
		}
		android.await(waiting)
		browser.Do(`mutation { markNotificationsRead { __typename } }`)
		assert.Equal(t, "ACKNOWLEDGED", android.records()[0].Get("state").Str)
	})

	scenario("a push is judged when it is sent", func(t *testing.T) {
		const prefer = `mutation { setNotificationPreference(kind: MENTION, push: %t) { __typename } }`
		for _, change := range [][2]string{
			{"", ""},
			{testrig.ToAccount("mute", writer.ID), testrig.ToAccount("unmute", writer.ID)},
			{`mutation { muteWord(word: "sourdough") { __typename } }`, `mutation { unmuteWord(word: "sourdough") { __typename } }`},
			{fmt.Sprintf(prefer, false), fmt.Sprintf(prefer, true)},
		} {
			iphone.register(t)
			iphone.reply(busy)
			post := mention("Sourdough!")
			if iphone.await(waiting); change[0] == "" {
				writer.Delete(post)
			} else {
				reader.Do(change[0])
			}
			site.Advance(10 * time.Minute)
			iphone.await("WITHDRAWN 503 1")
			assert.Len(t, iphone.requests(), 1)
			reader.Do(cmp.Or(change[1], `{ __typename }`))
		}
	})

	scenario("a device that is listening gets none, unless its link turns out to be dead", func(t *testing.T) {
		release := site.Hold("notifications.push")
		mention("three minutes ago")
		site.Hold("")
		site.Advance(3 * time.Minute)
		stream := iphone.Subscribe(`subscription { notificationEvents { __typename } }`)
		defer stream.Drop()
		testrig.Until(t, "the stream is known", func() bool {
			mention("online")
			android.await("DELIVERED")
			return iphone.records()[0].Get("reason").Str == "the device is online"
		})
		iphone.await("PENDING 0 0")
		release()
		testrig.Until(t, "the older push is withdrawn", func() bool {
			return slices.ContainsFunc(iphone.records(), func(record gjson.Result) bool {
				return record.Get("[state,attempts,reason]").Raw == `["WITHDRAWN",0,"the device is online"]`
			})
		})

		stream.Drop()
		site.Advance(3 * time.Minute)
		iphone.await("DELIVERED 200 1")
	})

	scenario("bad input is refused and loses nothing", func(t *testing.T) {
		web := func(field, value string) vars {
			return vars{"service": "WEB_PUSH", "token": browser.input["token"], "p256dh": browser.input["p256dh"], "auth": browser.input["auth"], field: value}
		}
		for _, c := range []struct {
			input vars
			field string
		}{
			{vars{"service": "APNS", "token": "../x"}, "token"}, {vars{"service": "FCM", "token": " "}, "token"},
			{web("token", strings.Replace(services.URL, "https", "http", 1)), "token"}, {web("p256dh", "AAAA"), "p256dh"}, {web("auth", ""), "auth"},
		} {
			assert.Equal(t, "BAD_USER_INPUT "+c.field, browser.Refused(registerPush, vars{"input": c.input}))
		}
		assert.True(t, browser.registered())
	})

	scenario("a registration belongs to one login session", func(t *testing.T) {
		android.reply(busy)
		mention("private")
		android.await(waiting)
		writer.Do(registerPush, vars{"input": android.input})
		writer.Do(registerPush, vars{"input": vars{"service": "APNS", "token": "<" + strings.ToUpper(iphone.name[:8]+" "+iphone.name[8:]) + ">"}})
		assert.False(t, iphone.registered() || android.registered(), "both tokens have moved")
		site.Advance(10 * time.Minute)
		android.await("WITHDRAWN")
		writer.Do(`mutation { unregisterPush { __typename } }`)
		assert.False(t, writer.Do(`{ pushRegistration { service } }`).Get("pushRegistration").IsObject())

		android.register(t)
		browser.Do(`mutation { signOut { sessionId } }`)
		zipped := reader.Fetch(http.MethodGet, exportLink(reader), nil).Body
		archive := contract.Must(zip.NewReader(bytes.NewReader(zipped), int64(len(zipped))))(t)
		assert.Equal(t, `["FCM"]`, gjson.GetBytes(contract.Must(fs.ReadFile(archive, "push-devices.json"))(t), "#.service").Raw)
		assert.Len(t, gjson.GetBytes(contract.Must(fs.ReadFile(archive, "pushes.json"))(t), `#(service=="APNS")#`).Array(), len(iphone.records()))
	})

	markers := []string{id.ID(reader.ID).Key(), id.ID(sessionOf(android.Client)).Key(), id.ID(iphone.records()[0].Get("id").Str).Key()}
	require.True(t, site.Search(markers...).In(store("notifications.db", "mongo endpoints"), markers[1]))
	reader.Do(deleteAccount, vars{"password": testrig.Password})
	awaitErasure(t, site, markers...)
}
