package moderation

import (
	"cmp"
	"context"
	"slices"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
)

// Case is a report with what it is about, as that is now.
type Case struct {
	Report
	Reporter, Account *Account
	Profile           *ReportedProfile // Nil for a report on a post.
	Post              *ReportedPost    // Nil also once its author has deleted it.
}

// ReportedProfile is what an account says of itself.
type ReportedProfile struct {
	DisplayName, Bio string
	Avatar           *Photo
}

// ReportedPost is a post with its pictures.
type ReportedPost struct {
	*Post
	Photos []*Photo
}

// Queue returns a page of the reports that have a status, newest first.
func (s *Service) Queue(ctx context.Context, viewer auth.Viewer, status Status, request page.Request) (page.Page[*Case], error) {
	if err := require(viewer, auth.Moderator); err != nil {
		return page.Page[*Case]{}, err
	}
	return list(ctx, request,
		func(ctx context.Context, below id.ID, limit int) ([]Report, error) {
			return s.deps.Store.Reports(ctx, status, below, limit)
		},
		func(ctx context.Context, reports []Report) (map[id.ID]*Case, error) {
			return s.cases(ctx, viewer, reports)
		})
}

// Case returns one report, or nil.
func (s *Service) Case(ctx context.Context, viewer auth.Viewer, reportID id.ID) (*Case, error) {
	if err := require(viewer, auth.Moderator); err != nil {
		return nil, err
	}
	report, err := s.deps.Store.Report(ctx, reportID)
	if report == nil {
		return nil, err
	}
	cases, err := s.cases(ctx, viewer, []Report{*report})
	return cases[reportID], err
}

// Close resolves or dismisses a report. One that is closed already stays as it is.
func (s *Service) Close(ctx context.Context, viewer auth.Viewer, reportID id.ID, status Status) (*Case, error) {
	c, err := s.Case(ctx, viewer, reportID)
	if c == nil {
		return nil, cmp.Or(err, errNone("reportId"))
	}
	entry := Entry{Action: ResolveReport, AccountID: c.AccountID, PostID: c.PostID, ReportID: reportID}
	if status == Dismissed {
		entry.Action = DismissReport
	}
	if _, err := s.deps.Store.CloseReport(ctx, reportID, status, s.stamp(viewer, entry)); err != nil {
		return nil, err
	}
	return s.Case(ctx, viewer, reportID)
}

// cases leaves out the reports about the viewer, who would learn who made them, and those that are
// about to be erased with an account.
func (s *Service) cases(ctx context.Context, viewer auth.Viewer, reports []Report) (map[id.ID]*Case, error) {
	accounts, err := s.accounts(ctx, slices.Concat(
		id.Each(reports, func(r Report) id.ID { return r.AccountID }), id.Each(reports, func(r Report) id.ID { return r.ReporterID }))...)
	if err != nil {
		return nil, err
	}
	posts, err := s.deps.Posts.Review(ctx, id.Each(reports, func(r Report) id.ID { return r.PostID }))
	if err != nil {
		return nil, err
	}
	var media []id.ID
	for _, account := range accounts {
		media = append(media, account.AvatarID)
	}
	for _, post := range posts {
		media = append(media, post.MediaIDs...)
	}
	photos, err := s.deps.Photos.Review(ctx, viewer.UserID, id.Unique(media))
	if err != nil {
		return nil, err
	}
	cases := make(map[id.ID]*Case, len(reports))
	for _, report := range reports {
		account, reporter := accounts[report.AccountID], accounts[report.ReporterID]
		if account == nil || reporter == nil || account.ID == viewer.UserID {
			continue
		}
		c := &Case{Report: report, Reporter: summary(reporter), Account: summary(account), Post: withPhotos(posts[report.PostID], photos)}
		if report.PostID == "" {
			c.Profile = &ReportedProfile{DisplayName: account.DisplayName, Bio: account.Bio, Avatar: photos[account.AvatarID]}
		}
		cases[report.ID] = c
	}
	return cases, nil
}

func withPhotos(post *Post, photos map[id.ID]*Photo) *ReportedPost {
	if post == nil {
		return nil
	}
	reported := &ReportedPost{Post: post}
	for _, media := range post.MediaIDs {
		if photo := photos[media]; photo != nil {
			reported.Photos = append(reported.Photos, photo)
		}
	}
	return reported
}
