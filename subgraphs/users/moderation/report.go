package moderation

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/oklog/ulid/v2"

	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/idempotency"
	"tidings/internal/text"
)

const reportsADay = 100

// Reason is the rule that something is said to break. Its values are stored, and are those of the API.
type Reason string

// Status is how far a report has got.
type Status string

// The values of the ReportStatus enum.
const (
	Open      Status = "OPEN"
	Resolved  Status = "RESOLVED"
	Dismissed Status = "DISMISSED"
)

// Report is a complaint about an account, or one of its posts. It holds no copy of either.
type Report struct {
	ID         id.ID
	ReporterID id.ID
	AccountID  id.ID
	PostID     id.ID // Empty for a report on the account itself.
	Reason     Reason
	Comment    string
	Status     Status
}

func (r Report) key() id.ID { return r.ID }

// Complaint is what a reporter sends.
type Complaint struct {
	Reason                  Reason
	Comment, IdempotencyKey string
}

// ReportPost reports a post that the viewer can see, and returns the report's ID.
func (s *Service) ReportPost(ctx context.Context, viewer auth.Viewer, postID id.ID, c Complaint) (id.ID, error) {
	key, first, err := s.repeated(ctx, viewer, "reportPost", c.IdempotencyKey)
	if first != "" || err != nil {
		return first, err
	}
	if visible, err := s.deps.Posts.Visible(ctx, viewer, []id.ID{postID}); !visible[postID] {
		return "", cmp.Or(err, errNone("postId"))
	}
	post, err := s.post(ctx, postID)
	if err != nil {
		return "", err
	}
	return s.file(ctx, "postId", key, Report{ReporterID: viewer.UserID, AccountID: post.AuthorID, PostID: postID, Reason: c.Reason, Comment: c.Comment})
}

// ReportAccount reports an account that the viewer can look up, and returns the report's ID.
func (s *Service) ReportAccount(ctx context.Context, viewer auth.Viewer, user id.ID, c Complaint) (id.ID, error) {
	key, first, err := s.repeated(ctx, viewer, "reportAccount", c.IdempotencyKey)
	if first != "" || err != nil {
		return first, err
	}
	if found, err := s.deps.Users.Users(ctx, viewer, []id.ID{user}); found[user] == nil {
		return "", cmp.Or(err, errNone("userId"))
	}
	return s.file(ctx, "userId", key, Report{ReporterID: viewer.UserID, AccountID: user, Reason: c.Reason, Comment: c.Comment})
}

// repeated returns the report that the viewer's key has made, if any. It comes before other checks,
// since a retry must succeed even if staff have since hidden what it reports.
func (s *Service) repeated(ctx context.Context, viewer auth.Viewer, operation, given string) (key idempotency.Key, first id.ID, err error) {
	key, err = idempotency.Parse(operation, given)
	if err = cmp.Or(viewer.Require(), err); key != "" && err == nil {
		first, err = s.deps.Store.Keyed(ctx, viewer.UserID, key)
	}
	return key, first, err
}

func (s *Service) file(ctx context.Context, field string, key idempotency.Key, report Report) (id.ID, error) {
	if report.AccountID == report.ReporterID {
		return "", fault.Invalid(field, "an account cannot report itself or its own posts")
	}
	report.ID, report.Status, report.Comment = s.deps.IDs.New(id.Report), Open, strings.TrimSpace(report.Comment)
	if err := (text.Limit{Characters: 1000, Bytes: 10 << 10}).Check("comment", report.Comment); err != nil {
		return "", err
	}
	dayAgo := ulid.MustNew(ulid.Timestamp(s.deps.Now().Add(-24*time.Hour)), nil)
	stored, err := s.deps.Store.AddReport(ctx, report, key, Allowance{Since: id.Of(id.Report, dayAgo.String()), Most: reportsADay})
	if repeat, ok := errors.AsType[idempotency.RepeatError](err); ok {
		return repeat.First, nil
	}
	if errors.Is(err, ErrTooMany) {
		return "", fault.New(fault.RateLimited, "an account can make at most %d reports in 24 hours", reportsADay)
	}
	return stored, err
}

func (s *Service) post(ctx context.Context, postID id.ID) (*Post, error) {
	posts, err := s.deps.Posts.Review(ctx, []id.ID{postID})
	if posts[postID] == nil {
		return nil, cmp.Or(err, errNone("postId"))
	}
	return posts[postID], nil
}
