package chaos

import (
	"bytes"
	"context"
	"fmt"
	"image"
	_ "image/jpeg" // The format of renditions for a device that is not described.
	"net/http"
	"slices"

	"github.com/tidwall/gjson"

	"tidings/bench/chaos/history"
	"tidings/bench/workload"
)

const (
	postFields = `id text likeCount repostCount replyCount viewerLiked viewerReposted`
	more       = `pageInfo { hasNextPage endCursor }`
	people     = `{ edges { node { id } } }`
)

// query returns what a surface is asked, and its variables.
func (r *round) query(surface history.Surface, subject, pageSize int) (string, map[string]string) {
	list := func(declared, opening, node string) string {
		return fmt.Sprintf(`query($after: String %s) { it: %s first: %d, after: $after) { %s edges { node { %s } } } }`, declared, opening, pageSize, more, node)
	}
	switch surface {
	case history.OnePost:
		return `query($id: ID!) { it: post(id: $id) { ` + postFields + ` } }`, map[string]string{"id": r.postID(subject)}
	case history.Account:
		return `{ it: me { bio followerCount followingCount followers ` + people + ` following ` + people + ` } blockedUsers ` + people + ` }`, nil
	case history.Profile:
		return list("$id: ID!", "profileFeed(userId: $id, replies: true,", `post { `+postFields+` history { text } media { best { url } } }`),
			map[string]string{"id": r.viewers[subject].ID}
	case history.Search:
		return list("$word: String!", "searchPosts(query: $word,", postFields), map[string]string{"word": r.word}
	case history.Inbox:
		return list("", "notifications(", `kind actors(first: 10) { id } post { id text }`), map[string]string{}
	default:
		return list("", "homeFeed(", `id post { `+postFields+` author { id followerCount viewerFollows } }`), map[string]string{}
	}
}

func (r *round) newRead(surface history.Surface, viewer, subject int) history.Read {
	return history.Read{Surface: surface, Viewer: viewer, Subject: subject, Start: r.now(), Values: map[history.Fact]int{}, Counts: map[history.Counter]int{}}
}

// look reads a surface's first page, and records whatever came, even beside errors.
func (r *round) look(ctx context.Context, surface history.Surface, viewer, subject int) {
	query, variables := r.query(surface, subject, workload.PageSize)
	read := r.newRead(surface, viewer, subject)
	data, err := r.site.client.Query(ctx, r.viewers[viewer].Token, query, variables)
	if read.End, read.Partial = r.now(), err != nil; err != nil {
		r.failed(err)
	}
	r.note(&read, data)
	if data.IsObject() {
		r.record(func(h *history.History) { h.Reads = append(h.Reads, read) })
	}
}

// pages returns the data of every page of a surface.
func (r *round) pages(ctx context.Context, surface history.Surface, viewer int) (pages []gjson.Result, _ error) {
	query, variables := r.query(surface, viewer, 100)
	for {
		data, err := r.site.client.Query(ctx, r.viewers[viewer].Token, query, variables)
		if pages = append(pages, data); err != nil || !data.Get("it.pageInfo.hasNextPage").Bool() {
			return pages, err
		}
		variables["after"] = data.Get("it.pageInfo.endCursor").Str
	}
}

// readWhole reads all of a surface of the viewer's own, with its photos.
func (r *round) readWhole(ctx context.Context, surface history.Surface, viewer int) (history.Read, error) {
	read := r.newRead(surface, viewer, viewer)
	pages, err := r.pages(ctx, surface, viewer)
	read.End = r.now()
	for _, data := range pages {
		r.note(&read, data)
		for _, post := range data.Get("it.edges.#.node.post").Array() {
			if number, _ := numbers(post); surface == history.Profile && r.draft(number).Photo && !r.served(ctx, viewer, post) {
				read.Unserved = append(read.Unserved, number)
			}
		}
	}
	return read, err
}

func (r *round) served(ctx context.Context, viewer int, post gjson.Result) bool {
	url := post.Get("media.0.best.url").Str
	if url == "" {
		return false
	}
	file, err := r.fetch(ctx, http.MethodGet, url, r.viewers[viewer].Token, "", nil)
	if err == nil {
		_, _, err = image.Decode(bytes.NewReader(file))
	}
	return err == nil
}

// note adds to a read what an answer shows.
func (r *round) note(read *history.Read, data gjson.Result) {
	switch it := data.Get("it"); read.Surface {
	case history.OnePost:
		r.notePost(read, it)
	case history.Account:
		r.noteAccount(read, it, data.Get("blockedUsers"))
	case history.Search:
		for _, post := range it.Get("edges.#.node").Array() {
			r.notePost(read, post)
		}
	default:
		for _, node := range it.Get("edges.#.node").Array() {
			post := r.notePost(read, node.Get("post"))
			for _, actor := range node.Get("actors.#.id").Array() {
				read.Notices = append(read.Notices, history.Notice{Kind: node.Get("kind").Str, Actor: r.account(actor.Str), Post: post})
			}
		}
	}
}

// numbers gives 0 for a text that no client wrote, which the checker then finds was never published.
func numbers(post gjson.Result) (number, version int) {
	var word string
	_, _ = fmt.Sscanf(post.Get("text").Str, "%s post %d version %d", &word, &number, &version)
	return number, version
}

func (r *round) notePost(read *history.Read, post gjson.Result) int {
	if !post.IsObject() {
		return 0
	}
	number, version := numbers(post)
	read.Posts = append(read.Posts, history.Sighting{ID: post.Get("id").Str, Post: number})
	read.Values[history.Fact{Property: history.Version, Of: number}] = version
	noteValue(read, history.Fact{Property: history.Earlier, Of: number}, post.Get("history.#"))
	noteValue(read, history.Fact{Property: history.Liked, Of: number, By: read.Viewer}, post.Get("viewerLiked"))
	noteValue(read, history.Fact{Property: history.Reposted, Of: number, By: read.Viewer}, post.Get("viewerReposted"))
	noteCounts(read, number, post, "likeCount", "repostCount", "replyCount")
	author := r.account(post.Get("author.id").Str)
	noteValue(read, history.Fact{Property: history.Followed, Of: author, By: read.Viewer}, post.Get("author.viewerFollows"))
	noteCounts(read, author, post.Get("author"), "followerCount")
	return number
}

func (r *round) noteAccount(read *history.Read, me, blocked gjson.Result) {
	noteValue(read, history.Fact{Property: history.Bio, Of: read.Viewer}, me.Get("bio"))
	noteCounts(read, read.Viewer, me, "followerCount", "followingCount")
	for other := 1; other <= accounts && !read.Partial; other++ {
		for fact, list := range map[history.Fact]gjson.Result{
			{Property: history.Followed, Of: other, By: read.Viewer}: me.Get("following"),
			{Property: history.Followed, Of: read.Viewer, By: other}: me.Get("followers"),
			{Property: history.Blocked, Of: other, By: read.Viewer}:  blocked,
		} {
			read.Values[fact] = len(list.Get(fmt.Sprintf("edges.#(node.id==%q)#", r.viewers[other].ID)).Array())
		}
	}
}

// noteValue takes true as 1, and passes over what was not selected or has failed.
func noteValue(read *history.Read, fact history.Fact, value gjson.Result) {
	if value.Type != gjson.Null {
		read.Values[fact] = int(value.Int())
	}
}

func noteCounts(read *history.Read, of int, object gjson.Result, fields ...string) {
	for _, field := range fields {
		if count := object.Get(field); count.Type == gjson.Number {
			read.Counts[history.Counter{Field: field, Of: of}] = int(count.Int())
		}
	}
}

func (r *round) account(id string) int {
	return slices.IndexFunc(r.viewers[:], func(v workload.Viewer) bool { return v.ID == id })
}
