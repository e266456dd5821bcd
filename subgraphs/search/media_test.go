package search_test

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/subgraphs/search"
)

func (s *site) Media(context.Context, []id.ID) (map[id.ID]search.Media, error) {
	return s.media, s.outage
}

func (s *site) Holders(_ context.Context, media []id.ID) (map[id.ID]id.ID, error) {
	holders := map[id.ID]id.ID{}
	for _, post := range s.posts {
		for _, m := range post.MediaIDs {
			if slices.Contains(media, m) {
				holders[m] = post.ID
			}
		}
	}
	return holders, nil
}

func (s *site) Indexed(_ context.Context, author id.ID) error {
	s.indexed = append(s.indexed, author)
	return nil
}

// attach makes a post with media without telling search of it.
func (s *site) attach(text string, media ...search.Media) search.Post {
	post := s.posts[s.write(text)]
	for _, m := range media {
		mediaID := s.ids.New(id.Media)
		m.Version = 1
		s.media[mediaID], post.MediaIDs = m, append(post.MediaIDs, mediaID)
	}
	s.posts[post.ID] = post
	return post
}

func (s *site) finds(query string, post id.ID) bool {
	return slices.Contains(s.all(s.newest, query, 20), post)
}

func TestWhatAQueryMatchesOfMedia(t *testing.T) {
	s := newSite(t)
	type media = []search.Media
	for _, c := range []struct {
		text         string
		media        media
		hits, misses []string
	}{
		{"at the night", media{{AltText: "Train in Zürich #snow"}, {AltText: "station"}},
			[]string{"zurich", "night train station", `"train in"`, "snow"},
			[]string{`"night train"`, "night-train", `"night * train"`, `"night _ train"`, `"snow station"`, "#snow", "has:photo", "shape:square"}},
		{"東", media{{AltText: "京"}}, []string{"東 京"}, []string{"東京", `"東 京"`}},
		{"fox", media{{Kind: "PHOTO", Width: 30, Height: 40, Colour: "#cc2020"}},
			[]string{"has:photo", "HAS:Photo", "ｈａｓ：ｐｈｏｔｏ", "fox shape:portrait,color:red", `Colour:RED "fox"`},
			[]string{"has:video", "dog has:photo", "shape:landscape", "color:blue", "duration:short", "photo", "red", "#photo",
				`"has:photo"`, "has*photo", "#has*photo", "#has:photo", "has: photo", "-has:photo", "has:photo:x"}},
		{"", media{{Kind: "PHOTO", Width: 104, Height: 100, Colour: "#808080"}, {Kind: "VIDEO", Width: 106, Height: 100, DurationSeconds: 30}},
			[]string{"has:photo has:video", "shape:square", "shape:landscape", "color:gray", "colour:grey", "duration:medium"},
			[]string{"has:animation", "shape:portrait", "duration:short", "duration:long"}},
		{"", media{{Kind: "ANIMATION", DurationSeconds: 29.9}}, []string{"has:animation duration:short"}, []string{"has:video", "duration:medium"}},
		{"", media{{Kind: "VIDEO", DurationSeconds: 180}}, []string{"duration:long"}, []string{"duration:medium"}},
		{"she has photo proof, color: mauve, size:big", nil,
			[]string{`"has:photo"`, "color:mauve", "size:big", "has:", "has:photo-proof"}, []string{"has:photo", "colour:mauve"}},
	} {
		post := s.attach(c.text, c.media...).ID
		s.deliver(events.PostChanged{PostID: post})
		for _, query := range c.hits {
			assert.True(t, s.finds(query, post), "%q should find %q %v", query, c.text, c.media)
		}
		for _, query := range c.misses {
			assert.False(t, s.finds(query, post), "%q should not find %q %v", query, c.text, c.media)
		}
	}
}

// Each state is what some worker read, and the workers write in any order.
func TestTheLastStateOfAPostAndItsMediaStands(t *testing.T) {
	s, random := newSite(t), rand.New(rand.NewPCG(1, 1))
	type state struct {
		post  search.Post
		media map[id.ID]search.Media
		found []string
	}
	for round := range 35 {
		post := s.attach("text", search.Media{}, search.Media{})
		a, b := post.MediaIDs[0], post.MediaIDs[1]
		var states []state
		step := func(found ...string) { states = append(states, state{post, maps.Clone(s.media), found}) }
		step("text")
		s.media[a] = search.Media{Kind: "PHOTO", Version: 2}
		step("text", "has:photo")
		s.media[b] = search.Media{AltText: "first", Version: 2}
		step("text", "has:photo", "first")
		s.media[b] = search.Media{AltText: "second", Version: 3}
		step("text", "has:photo", "second")
		s.media[b] = search.Media{Version: 4}
		step("text", "has:photo")
		delete(s.media, a)
		step("text")
		post.Deleted, post.Version = true, 2
		step()

		states = states[:1+round%len(states)]
		for _, i := range append(random.Perm(len(states)), random.IntN(len(states))) {
			s.posts[post.ID], s.media = states[i].post, states[i].media
			s.deliver([]events.Payload{events.PostChanged{PostID: post.ID}, events.MediaChanged{MediaID: b}}[random.IntN(2)])
		}
		found := slices.DeleteFunc([]string{"text", "has:photo", "first", "second"}, func(q string) bool { return !s.finds(q, post.ID) })
		assert.ElementsMatch(t, states[len(states)-1].found, found, "round %d", round)
		s.hidden[post.ID] = true
	}
}

func TestAWriteForMediaNamesItsAuthorForErasure(t *testing.T) {
	s := newSite(t)
	post := s.attach("", search.Media{AltText: "harbour"})
	s.deliver(events.MediaChanged{MediaID: post.MediaIDs[0]})
	assert.Equal(t, []id.ID{post.AuthorID}, s.indexed)
}

func TestReindexAddsMediaToADocumentThatHasOnlyItsPostsVersion(t *testing.T) {
	s := newSite(t)
	post := s.attach("old", search.Media{Kind: "PHOTO", AltText: "harbour"})
	post.Version = 9
	s.posts[post.ID] = post
	require.NoError(t, s.index.PutPosts(t.Context(), []search.PostDocument{{ID: post.ID, AuthorID: post.AuthorID, Version: 9, Terms: []string{"old"}}}))
	s.deliver(events.MediaChanged{MediaID: "med_unattached"})
	require.True(t, s.finds("old", post.ID))
	require.False(t, s.finds("has:photo", post.ID))

	require.NoError(t, s.Reindex(t.Context(), func(int) {}))
	assert.True(t, s.finds("old harbour has:photo", post.ID))
}
