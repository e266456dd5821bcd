package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"tidings/internal/contract"
	"tidings/internal/testrig"
)

// lossyLink stands between a browser and a site.
type lossyLink struct {
	url string
	// losing has each createPost reach the site, and its answer not come back.
	losing          atomic.Bool
	lost, homePages atomic.Int64
}

func newLossyLink(t *testing.T, site *testrig.Site) *lossyLink {
	link, proxy := new(lossyLink), httputil.NewSingleHostReverseProxy(contract.Must(url.Parse(site.URL))(t))
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	proxy.ModifyResponse = func(r *http.Response) error {
		if r.Request.URL.Path != "/graphql" || r.StatusCode != http.StatusOK {
			return nil
		}
		body, err := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		if bytes.Contains(body, []byte(`"sortKey"`)) && bytes.Contains(body, []byte(`"liveCursor"`)) {
			link.homePages.Add(1)
		}
		if link.losing.Load() && bytes.Contains(body, []byte(`"createPost"`)) {
			link.lost.Add(1)
			return io.ErrUnexpectedEOF
		}
		return err
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Del("Accept-Encoding")
		r.Header.Del("If-None-Match")
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	link.url = server.URL
	return link
}

func TestTheClientMissesNothingAndSendsOnce(t *testing.T) {
	t.Parallel()
	const replay = "--feed-replay-events=8"
	site := testrig.Start(t, replay)
	author, reader := site.SignUp("author"), site.SignUp("reader")
	reader.Follow(author)
	post := func(name string, count int) (last string) {
		for i := range count {
			last = author.Post(fmt.Sprint(name, " ", i))
		}
		site.Settle()
		return last
	}
	doomed := post("early", 30)
	link := newLossyLink(t, site)
	tab := openClient(t, link.url, 1280, 700, true)
	// showsTheFeed waits until the page has the top of the feed, in order and with nothing else.
	showsTheFeed := func() {
		t.Helper()
		site.Settle()
		var texts []string
		for _, item := range reader.Feed(100, "post { text }") {
			texts = append(texts, item.Get("post.text").Str)
		}
		tab.Until(fmt.Sprintf(`%[1]s.length >= 19 && %[2]q.startsWith(%[1]s.join("|") + "|")`, clientPosts, strings.Join(texts, "|")+"|"))
	}
	signInToClient(tab, "reader")
	tab.Sees("Home")
	post("live", 1)
	showsTheFeed()

	t.Log("what happens while it is offline is replayed, and the feed is not fetched again")
	tab.Click("Go offline")
	pages := link.homePages.Load()
	author.Delete(doomed)
	post("missed", 3)
	tab.Type("Write a post", "written offline")
	tab.Click("Post")
	tab.Sees("Waiting to be sent")
	assert.NotContains(t, tab.Text(), "missed")
	tab.Click("Go offline")
	tab.Sees("Posted.")
	showsTheFeed()
	assert.Equal(t, pages, link.homePages.Load())

	t.Log("a post that another tab has discarded is not sent")
	tab.Click("Go offline")
	tab.Type("Write a post", "regretted")
	tab.Click("Post")
	tab.Sees("Waiting to be sent")
	tab.Evaluate(`(indexedDB.open("tidings").onsuccess = ({ target }) => {
		const clearing = target.result.transaction("outbox", "readwrite");
		clearing.objectStore("outbox").clear();
		clearing.oncomplete = () => (window.discarded = true);
	}, "")`)
	tab.Until(`window.discarded`)
	tab.Click("Go offline")
	tab.Until(`!document.querySelector(".unsent")`)
	tab.Sees("Online")

	t.Log("more than can be replayed is a GAP, and then it is")
	tab.Click("Go offline")
	post("flood", 9)
	tab.Click("Go offline")
	showsTheFeed()
	assert.Greater(t, link.homePages.Load(), pages)

	t.Log("a post on the second page stays where it is, as others arrive and across a reload")
	const card = `[...document.querySelectorAll("article")].find((card) => card.querySelector(".text").textContent === "early 12")`
	const inPlace = `Math.abs(` + card + `.getBoundingClientRect().top - 100) < 2`
	tab.Until(`(scrollTo(0, document.body.scrollHeight), ` + card + `)`)
	tab.Until(`(scrollBy(0, ` + card + `.getBoundingClientRect().top - 100), ` + inPlace + `)`)
	post("above", 2)
	tab.Sees("2 new posts")
	tab.Until(inPlace)
	tab.Open("about:blank")
	post("away", 1)
	tab.Open(link.url)
	tab.Sees("away 0", "1 new post")
	tab.Until(inPlace)
	tab.Click("1 new post")

	t.Log("with the site down the page still opens, with its feed and its unsent post and photo")
	tab.Until(`navigator.serviceWorker.controller`)
	site.Stop()
	tab.Type("Write a post", "written in an outage")
	tab.Choose("photo.jpg", testrig.Photo(t, 64, 64))
	tab.Click("Post")
	tab.Until(`document.querySelector(".unsent")`)
	tab.Reload()
	tab.Sees("Reconnecting", "written in an outage", "away 0")

	t.Log("the post is published once, though its answers are lost and the page is reloaded")
	link.losing.Store(true)
	site.Restart(replay)
	tab.Reload()
	testrig.Until(t, "it has been sent twice", func() bool { return link.lost.Load() >= 2 })
	link.losing.Store(false)
	tab.Reload()
	tab.Sees("Online")
	showsTheFeed()
	tab.Until(`!document.querySelector(".unsent")`)
	assert.JSONEq(t, `[{"text": "written in an outage", "media": [{"width": 64}]}, {"text": "written offline", "media": []}]`,
		reader.Do(`{ me { posts { edges { node { text media { width } } } } } }`).Get("me.posts.edges.#.node").Raw)

	t.Log("the photo is on another origin than the page, and is shown")
	tab.Until(`document.querySelector("figure img").naturalWidth === 64`)
}
