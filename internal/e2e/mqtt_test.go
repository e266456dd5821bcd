package e2e

import (
	"bufio"
	"context"
	"os/exec"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"tidings/internal/contract"
	"tidings/internal/testrig"
)

// The subscription selects no cursor and takes no variable, and resumes all the same.
func mqttDocuments() vars {
	return vars{
		"home":  `subscription { homeFeedEvents { kind item { post { text author { handle } media { best { mimeType } } } } } }`,
		"write": `mutation($text: String!) { createPost(input: {text: $text}) { post { text author { handle } } } }`,
	}
}

func patiently(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), testrig.Patience)
	t.Cleanup(cancel)
	return ctx
}

func dialMQTT(t *testing.T, at *testrig.Endpoint, as *testrig.Client, clientID string) *testrig.MQTT {
	t.Helper()
	m := contract.Must(at.DialMQTT(patiently(t), as.Token(), clientID))(t)
	t.Cleanup(m.Drop)
	return m
}

// textsUpTo returns the texts of the posts that come, until the last. Repeats are left out.
func textsUpTo(t *testing.T, last string, next func() gjson.Result) (texts []string) {
	t.Helper()
	for !slices.Contains(texts, last) {
		event := next()
		require.Empty(t, event.Get("errors").Raw)
		if text := event.Get("data.homeFeedEvents.item.post.text").Str; !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

func nextOf(t *testing.T, m *testrig.MQTT) func() gjson.Result {
	return func() gjson.Result { return contract.Must(m.Next(patiently(t)))(t) }
}

// mosquittoSub runs the real client until stop, and returns its messages one by one.
func mosquittoSub(t *testing.T, args ...string) (next func() gjson.Result, stop func()) {
	if _, err := exec.LookPath("mosquitto_sub"); err != nil {
		t.Skip("mosquitto_sub is not on the PATH: install mosquitto-clients")
	}
	command := exec.CommandContext(patiently(t), "mosquitto_sub", append([]string{"-h", "127.0.0.1", "-q", "1"}, args...)...)
	command.Stderr = t.Output()
	lines := bufio.NewScanner(contract.Must(command.StdoutPipe())(t))
	require.NoError(t, command.Start())
	stop = func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	}
	t.Cleanup(stop)
	return func() gjson.Result {
		require.True(t, lines.Scan(), "mosquitto_sub has ended")
		return gjson.Parse(lines.Text())
	}, stop
}

func TestMQTT(t *testing.T) {
	t.Parallel()
	certificate := testrig.Certificate(t)
	site := testrig.Start(t, "--mqtt-listen=127.0.0.1:17493", "--mqtt-tls-listen=127.0.0.1:17494", "--mqtt-tls-cert-file="+certificate)
	operator := operate(t, site)
	operator.add("app", mqttDocuments(), "--first-party")
	author, reader := site.SignUp("author"), site.SignUp("reader")
	reader.Follow(author)
	site.Settle()

	for name, args := range map[string][]string{
		"3.1.1 over TCP": {"-V", "311", "-p", "17493"},
		"5 over TLS":     {"-V", "5", "-p", "17494", "--cafile", certificate},
	} {
		t.Run("mosquitto_sub resumes with "+name, func(t *testing.T) {
			topic := "graphql/home?after=" + reader.LiveCursor()
			args = append(args, "-c", "-i", name, "-u", `{"device": {"formats": ["webp"]}}`, "-P", reader.Token(), "-t", topic)
			author.Post("a photo", vars{"mediaIds": []string{author.Upload(testrig.Photo(t, 720, 90))}})
			site.Settle()
			next, stop := mosquittoSub(t, args...)
			assert.Equal(t, "image/webp", next().Get("data.homeFeedEvents.item.post.media.0.best.mimeType").Str)
			stop()
			author.Post("one")
			site.Settle()
			author.Post("two")
			next, _ = mosquittoSub(t, args...)
			assert.Subset(t, textsUpTo(t, "two", next), []string{"one", "two"})
			site.Settle()
		})
	}

	t.Run("one topic and one client id give each account its own", func(t *testing.T) {
		mine, theirs := dialMQTT(t, site.Endpoint, reader, "phone"), dialMQTT(t, site.Endpoint, author, "phone")
		cursor := reader.LiveCursor()
		require.NoError(t, mine.Subscribe(t.Context(), "home", cursor))
		require.NoError(t, theirs.Subscribe(t.Context(), "home", cursor))
		reader.Post("unfollowed")
		site.Settle()
		author.Post("followed")
		assert.Equal(t, []string{"unfollowed", "followed"}, textsUpTo(t, "followed", nextOf(t, mine)))
		assert.Equal(t, []string{"followed"}, textsUpTo(t, "followed", nextOf(t, theirs)))
	})

	t.Run("a mutation is answered", func(t *testing.T) {
		m := dialMQTT(t, site.Endpoint, author, "writer")
		require.NoError(t, m.Request(t.Context(), "write", `{"text": "by MQTT"}`))
		assert.JSONEq(t, `{"data": {"createPost": {"post": {"text": "by MQTT", "author": {"handle": "author"}}}}}`, nextOf(t, m)().Raw)
	})

	t.Run("a partner runs only what is approved, until it is revoked", func(t *testing.T) {
		partner := site.Partner(operator.add("acme", vars{"search": searchQuery}))
		m := dialMQTT(t, site.Endpoint, partner, "server")
		require.ErrorContains(t, m.Subscribe(t.Context(), "home", ""), "0x87, PERSISTED_QUERY_NOT_IN_LIST")
		for _, document := range []string{"search", "write"} {
			require.NoError(t, m.Request(t.Context(), document, ""))
			assert.JSONEq(t, string(partner.Request(vars{"documentId": document}).Body), nextOf(t, m)().Raw)
		}
		operator.do("revoke", "acme")
		assert.EqualValues(t, 0x87, contract.Must(m.Disconnected(patiently(t)))(t))
	})

	t.Run("signing out disconnects, and the session waits for the next token", func(t *testing.T) {
		login := site.SignIn("reader", testrig.Password)
		m := dialMQTT(t, site.Endpoint, login, "tablet")
		require.NoError(t, m.Subscribe(t.Context(), "home", login.LiveCursor()))
		login.Do(`mutation { signOut { sessionId } }`)
		assert.EqualValues(t, 0x87, contract.Must(m.Disconnected(patiently(t)))(t))
		_, err := site.DialMQTT(t.Context(), login.Token(), "tablet")
		require.Error(t, err)
		author.Post("meanwhile")
		textsUpTo(t, "meanwhile", nextOf(t, dialMQTT(t, site.Endpoint, reader, "tablet")))
	})

	t.Run("a session is erased with its account", func(t *testing.T) {
		clientID := word()
		dialMQTT(t, site.Endpoint, reader, clientID)
		require.True(t, site.Search(clientID).In(store("users.db", "mongo mqtt_sessions"), clientID))
		reader.Do(deleteAccount, vars{"password": testrig.Password})
		awaitErasure(t, site, clientID)
	})
}

func TestMQTTResumesInAnotherProcess(t *testing.T) {
	t.Parallel()
	stores := testrig.Stores(t)
	spawn := func() *testrig.Process {
		return binary(t).Spawn(t, append([]string{"serve", "--no-rate-limits", "--listen=127.0.0.1:17495"}, stores...)...)
	}
	first := spawn()
	operator{t, stores}.add("app", mqttDocuments(), "--first-party")
	reader := first.SignUp("reader")
	m := dialMQTT(t, first.Endpoint, reader, "phone")
	require.NoError(t, m.Subscribe(t.Context(), "home", reader.LiveCursor()))
	reader.Post("before kill -9")
	first.Kill()

	second := spawn()
	m = dialMQTT(t, second.Endpoint, reader, "phone")
	assert.True(t, m.Resumed)
	textsUpTo(t, "before kill -9", nextOf(t, m))
	require.NoError(t, second.Stop())
	assert.EqualValues(t, 0x8B, contract.Must(m.Disconnected(patiently(t)))(t))
}
