package mongo

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/backup"
	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/subgraphs/feed"
)

// Backup implements backup.Store. Service.Recount fills the tallies again. The site's own marker, of how far
// its posts have been listed, is no account's.
func (s *Store) Backup() backup.Part {
	return backup.Part{
		Archived: []string{"outbox", postsName, "claims", "versions", listsName, "votes", "markers", "served"},
		LeftOut:  []string{"tallies", "pinners", "rankings", "pulled", "changes", "log"},
		Tables: []backup.AnyTable{
			s.Table(backup.FeedOutbox),
			backup.Table[backup.Post]{Kind: backup.Posts, Dump: mongodb.Dump(s.posts, post.records), Load: s.loadPosts},
			mongodb.Some(s.claims, backup.PostKeys, func(d claim) []backup.IdempotencyKey {
				if strings.HasPrefix(d.Key, mediaClaim) {
					return nil
				}
				parts := strings.SplitN(d.Key, "/", 3)
				return []backup.IdempotencyKey{{AccountID: id.ID(parts[1]), Key: parts[2], MadeID: d.PostID}}
			}, func(r backup.IdempotencyKey) claim { return claim{keyClaim(r.AccountID, r.Key), r.MadeID} }),
			mongodb.Table(s.versions, backup.PostEdits, func(d version) backup.PostEdit {
				number, _ := strconv.Atoi(strings.TrimPrefix(d.Key, string(d.PostID)+"/")) // versionKey wrote it.
				return backup.PostEdit{
					PostID: d.PostID, Number: number, Text: d.Text, ContentWarning: d.ContentWarning, Language: d.Language, WrittenAt: d.CreatedAt, IdempotencyKey: d.IdempotencyKey,
				}
			}, func(r backup.PostEdit) version {
				return version{versionKey(r.PostID, r.Number), r.PostID, r.Text, r.ContentWarning, r.Language, r.WrittenAt, r.IdempotencyKey}
			}),
			backup.Table[backup.Reaction]{Kind: backup.Reactions, Load: s.loadReactions, Dump: mongodb.Dump(s.lists, func(d entry) []backup.Reaction {
				if d.Version == 0 {
					return nil
				}
				return []backup.Reaction{{PostID: d.Owner, Kind: string(d.List), AccountID: d.Member, Position: d.Position, Active: d.Active, Version: d.Version}}
			})},
			mongodb.Table(mongodb.As[mongodb.Keyed[vote]](s.votes), backup.Votes, func(d mongodb.Keyed[vote]) backup.Vote {
				v := d.Document
				return backup.Vote{PostID: v.PostID, AccountID: v.UserID, Choices: backup.Choices(v.Choices), Position: v.Position}
			}, func(r backup.Vote) mongodb.Keyed[vote] {
				return mongodb.Keyed[vote]{Key: voteKey(r.PostID, r.AccountID), Document: vote{r.PostID, r.AccountID, feed.Choices(r.Choices), r.Position}}
			}),
			mongodb.Some(s.markers, backup.ReadMarkers, func(d marker) []backup.ReadMarker {
				if d.Owner.Kind() != id.User {
					return nil
				}
				return []backup.ReadMarker{{AccountID: d.Owner, Name: d.Name, Position: d.Position}}
			}, func(r backup.ReadMarker) marker {
				return marker{string(r.AccountID) + "/" + r.Name, r.AccountID, r.Name, r.Position}
			}),
			mongodb.Table(s.served, backup.ServedPosts, func(d serving) backup.ServedPost {
				return backup.ServedPost{AccountID: d.Reader, PostID: d.Post, AuthorID: d.Author, ServedAt: d.At}
			}, func(r backup.ServedPost) serving {
				return serving{string(r.AccountID) + "/" + string(r.PostID), r.AccountID, r.PostID, r.AuthorID, r.ServedAt}
			}),
		},
	}
}

func (p post) records() []backup.Post {
	replyTo, quote, parent := p.ReplyTo.loaded(), p.Quote.loaded(), p.ReplyTo.PostID
	if parent == feed.Erased {
		parent = ""
	}
	return []backup.Post{{
		ID: p.ID, AuthorID: p.AuthorID, Text: p.Text, ContentWarning: p.ContentWarning, Language: p.Language, Visibility: string(p.Visibility),
		ListID: p.ListID, ReplyRule: string(p.ReplyRule), Hashtags: p.Hashtags, MentionIDs: p.MentionIDs, MediaIDs: p.MediaIDs, Poll: (*backup.Poll)(p.Poll),
		ReplyToID: replyTo.PostID, ReplyToAuthorID: replyTo.AuthorID, ThreadParentID: parent, QuoteID: quote.PostID, QuoteAuthorID: quote.AuthorID,
		Edits: p.Edits, EditedAt: p.EditedAt, Deleted: p.Deleted, TakenDown: p.TakenDown, Version: p.Version,
	}}
}

func (s *Store) loadPosts(ctx context.Context, records []backup.Post) error {
	var claims []claim
	var entries []entry
	posts := backup.Map(records, func(r backup.Post) post {
		return post{
			r.ID, r.AuthorID, r.Text, r.ContentWarning, r.Language, feed.Visibility(r.Visibility), r.ListID, feed.ReplyRule(r.ReplyRule), (*poll)(r.Poll),
			r.Edits, r.EditedAt, r.Hashtags, r.MentionIDs, r.MediaIDs,
			reference{r.ThreadParentID, r.ReplyToAuthorID, r.ReplyToID != r.ThreadParentID}, reference{PostID: r.QuoteID, AuthorID: r.QuoteAuthorID},
			r.Deleted, r.TakenDown, r.Version,
		}
	})
	for _, p := range posts {
		for _, media := range p.MediaIDs {
			claims = append(claims, claim{mediaClaim + string(media), p.ID})
		}
		if !p.Deleted {
			entries = append(entries, p.entries()...)
		}
	}
	return errors.Join(s.posts.Put(ctx, posts), s.claims.Put(ctx, claims), s.lists.Put(ctx, entries))
}

// loadReactions upserts, since an emoji can come before the entry of feed.AnyEmoji that lists it.
func (s *Store) loadReactions(ctx context.Context, records []backup.Reaction) error {
	var updates []mongodb.Update
	var own []entry
	for _, record := range records {
		r := feed.Reaction{Kind: feed.ReactionKind(record.Kind), PostID: record.PostID, UserID: record.AccountID, Position: record.Position}
		given := reactionEntry(r)
		given.Active, given.Version = record.Active, record.Version
		if updates = append(updates, mongodb.Update{Filter: given.filter(), Change: bson.M{"$set": given}, Upsert: true}); !given.Active {
			continue
		}
		own = append(own, ownEntries(r)...)
		if _, isEmoji := r.Kind.Emoji(); isEmoji {
			r.Kind = feed.AnyEmoji
			updates = append(updates, mongodb.Update{Filter: reactionEntry(r).filter(), Change: bson.M{"$addToSet": bson.M{"emoji": record.Kind}}, Upsert: true})
		}
	}
	return errors.Join(s.lists.UpdateAll(ctx, updates), s.lists.Put(ctx, own))
}
