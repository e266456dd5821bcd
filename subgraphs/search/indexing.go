package search

import (
	"context"
	"errors"
	"slices"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/text"
)

const reindexBatch = 200

// Consumers keep the index current. An event only names what to read again, and the version that
// is read settles any race, so neither the order of events nor their repeats matter. Reactions have a
// queue of their own, so that a flood of them holds up no post.
func (s *Service) Consumers() []events.Consumer {
	return []events.Consumer{{
		Name: "search.index", Concurrency: 128,
		Handlers: []events.Handler{
			events.On(func(ctx context.Context, _ events.Event, change events.PostChanged) error {
				return s.posts.Add(ctx, change.PostID)
			}),
			events.On(func(ctx context.Context, _ events.Event, change events.PostModerated) error {
				return s.posts.Add(ctx, change.PostID)
			}),
			events.On(s.indexHolder),
			events.On(func(ctx context.Context, event events.Event, change events.UserChanged) error {
				if err := s.profiles.Add(ctx, change.UserID); err != nil || event.Version == 1 {
					return err
				}
				return s.recountAccount(ctx, change.UserID)
			}),
		},
	}, {
		Name: "search.trends", Concurrency: 128,
		Handlers: []events.Handler{
			events.On(func(ctx context.Context, event events.Event, change events.LikeChanged) error {
				return s.countReaction(ctx, event, events.Reaction(change))
			}),
			events.On(func(ctx context.Context, event events.Event, change events.RepostChanged) error {
				return s.countReaction(ctx, event, events.Reaction(change))
			}),
			events.On(func(ctx context.Context, event events.Event, change events.EmojiChanged) error {
				return s.countReaction(ctx, event, events.Reaction(change))
			}),
		},
	}}
}

// Reindex indexes every profile and post again, in place, so search keeps answering. It tells
// advance the size of each batch that it finishes.
func (s *Service) Reindex(ctx context.Context, advance func(done int)) error {
	if err := walk(ctx, s.deps.Profiles.Scan, s.indexProfiles, advance); err != nil {
		return err
	}
	return walk(ctx, s.deps.Posts.Scan, s.indexPosts, advance)
}

func walk(ctx context.Context, scan func(context.Context, id.ID, int) ([]id.ID, error), index func(context.Context, []id.ID) error, advance func(int)) error {
	for after := id.ID(""); ; {
		ids, err := scan(ctx, after, reindexBatch)
		if err != nil || len(ids) == 0 {
			return err
		}
		if err := index(ctx, ids); err != nil {
			return err
		}
		advance(len(ids))
		after = ids[len(ids)-1]
	}
}

// indexPosts takes posts of every visibility: who may see one is decided when it is found.
func (s *Service) indexPosts(ctx context.Context, ids []id.ID) error {
	posts, err := s.deps.Posts.Read(ctx, id.Unique(ids))
	if err != nil {
		return err
	}
	if err := s.putPosts(ctx, posts); err != nil {
		return err
	}
	return s.countPosts(ctx, posts)
}

func (s *Service) putPosts(ctx context.Context, posts []Post) error {
	media, err := s.readMedia(ctx, posts)
	if err != nil {
		return err
	}
	documents := make([]PostDocument, len(posts))
	for i, post := range posts {
		documents[i] = post.document(media)
	}
	return s.deps.Index.PutPosts(ctx, documents)
}

func (s *Service) readMedia(ctx context.Context, posts []Post) (map[id.ID]Media, error) {
	var ids []id.ID
	for _, post := range posts {
		ids = append(ids, post.MediaIDs...)
	}
	if len(ids) == 0 || s.deps.Attachments == nil {
		return nil, nil
	}
	return s.deps.Attachments.Media(ctx, ids)
}

// indexHolder leaves media that no post holds yet to the event of the post that takes it.
func (s *Service) indexHolder(ctx context.Context, _ events.Event, change events.MediaChanged) error {
	if s.deps.Attachments == nil {
		return nil
	}
	holders, err := s.deps.Attachments.Holders(ctx, []id.ID{change.MediaID})
	if err != nil || len(holders) == 0 {
		return err
	}
	posts, err := s.deps.Posts.Read(ctx, []id.ID{holders[change.MediaID]})
	if err != nil || len(posts) == 0 {
		return err
	}
	// A put that fails may have landed too.
	return errors.Join(s.putPosts(ctx, posts), s.deps.Attachments.Indexed(ctx, posts[0].AuthorID))
}

func (s *Service) indexProfiles(ctx context.Context, ids []id.ID) error {
	profiles, err := s.deps.Profiles.Read(ctx, id.Unique(ids))
	if err != nil {
		return err
	}
	documents := make([]ProfileDocument, len(profiles))
	for i, p := range profiles {
		// A name such as 山田 太郎 is often typed without its space.
		name := slices.DeleteFunc(terms(fold(p.Handle+" "+p.DisplayName)), func(term string) bool { return term == gap })
		documents[i] = ProfileDocument{ID: p.ID, Version: p.Version, Handle: text.HandleKey(p.Handle), Terms: withPrefixes(name)}
	}
	return s.deps.Index.PutProfiles(ctx, documents)
}
