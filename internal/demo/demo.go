// Package demo owns the made-up community that `tidings serve --demo` adds.
package demo

import (
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"fmt"
	"image"
	"image/jpeg"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/subgraphs/feed"
	"tidings/subgraphs/media"
	"tidings/subgraphs/social"
	"tidings/subgraphs/users"
)

// Community adds the demo through the same services as any client's requests.
type Community struct {
	Users  *users.Service
	Social *social.Service
	Media  *media.Service
	Feed   *feed.Service
	Secret []byte // The password comes from it, so no two sites share one.
}

// Password returns that of every demo account.
func Password(secret []byte) string { return "demo-" + hex.EncodeToString(secret[:6]) }

// Seed adds the community, unless any of its handles was there already.
func (c Community) Seed(ctx context.Context) error {
	cast, handles := accounts(), handles()
	if taken, err := c.Users.Resolve(ctx, handles); err != nil || len(taken) > 0 {
		return err
	}
	ids, _, err := c.Users.Import(ctx, handles, Password(c.Secret), func(int) {})
	if err != nil {
		return err
	}
	viewers := map[string]auth.Viewer{}
	for i, handle := range handles {
		viewers[handle] = auth.Viewer{UserID: ids[i]}
	}
	for i, a := range cast {
		if err := c.introduce(ctx, viewers, a, uint64(i)); err != nil {
			return err
		}
	}
	var previous id.ID
	for i, p := range posts() {
		if previous, err = c.publish(ctx, viewers, p, previous, uint64(len(cast)+i)); err != nil {
			return err
		}
	}
	return nil
}

func (c Community) introduce(ctx context.Context, viewers map[string]auth.Viewer, a account, seed uint64) error {
	viewer := viewers[a.handle]
	avatar, err := c.upload(ctx, viewer, landscape(seed, 160, 160))
	if err != nil {
		return err
	}
	if _, err := c.Users.UpdateProfile(ctx, viewer, users.ProfileChange{DisplayName: &a.name, Bio: &a.bio, AvatarID: &avatar}); err != nil {
		return err
	}
	for _, handle := range a.follows {
		if _, err := c.Social.Follow(ctx, viewer, viewers[handle].UserID); err != nil {
			return err
		}
	}
	return nil
}

func (c Community) publish(ctx context.Context, viewers map[string]auth.Viewer, p post, previous id.ID, seed uint64) (id.ID, error) {
	draft := feed.Draft{Text: p.text, Language: p.language, Visibility: cmp.Or(p.visibility, feed.Public), IdempotencyKey: p.key}
	if p.photo {
		photo, err := c.upload(ctx, viewers[p.by], landscape(seed, 1080, 720))
		if err != nil {
			return "", err
		}
		draft.MediaIDs = []id.ID{photo}
	}
	if p.answers {
		draft.ReplyToID = previous
	}
	if p.quotes {
		draft.QuoteID = previous
	}
	published, err := c.Feed.Create(ctx, viewers[p.by], draft)
	if published == nil {
		return "", err
	}
	for kind, handles := range map[feed.ReactionKind][]string{feed.Like: p.likers, feed.Repost: p.reposters} {
		for _, handle := range handles {
			if _, err := c.Feed.React(ctx, viewers[handle], kind, published.ID); err != nil {
				return "", err
			}
		}
	}
	return published.ID, nil
}

func (c Community) upload(ctx context.Context, viewer auth.Viewer, picture image.Image) (id.ID, error) {
	var file bytes.Buffer
	if err := jpeg.Encode(&file, picture, &jpeg.Options{Quality: 90}); err != nil {
		return "", err
	}
	uploaded, err := c.Media.Upload(ctx, viewer, &file)
	if err != nil {
		return "", err
	}
	_, err = c.Media.Update(ctx, viewer, uploaded.ID, media.Change{AltText: new("A generated picture of hills under a low sun.")})
	return uploaded.ID, err
}

// Guide returns what a newcomer needs to try the demo.
func (c Community) Guide(url string) string {
	return fmt.Sprintf(`
Web client  %[1]s/
GraphiQL    %[1]s/graphiql  (your browser loads it from the internet)
Demo login  %[2]s / %[3]s

1. Read some public posts:

   curl %[1]s/graphql -H 'Content-Type: application/json' -d '{"query": "{ searchPosts(query: \"#hills\", first: 2) { edges { node { text author { handle followerCount } media { best { url } } } } } }"}'

2. Sign in, here or in GraphiQL:

   mutation { signIn(input: {login: "%[2]s", password: "%[3]s"}) { accessToken } }

3. With the header {"Authorization": "Bearer ACCESS_TOKEN"}, read the feed, or listen to it:

   { homeFeed(first: 5) { edges { node { post { text author { handle } } } } } }
   subscription { homeFeedEvents { kind item { post { text author { handle } } } } }

`, url, Login, Password(c.Secret))
}
