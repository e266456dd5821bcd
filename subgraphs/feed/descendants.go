package feed

import (
	"context"
	"slices"
	"strings"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
)

// Descendant is a reply at any depth below a post. Its place takes no account of what the viewer is not shown.
type Descendant struct {
	Post     *Post
	ParentID id.ID
	Depth    int
}

// Descendants returns a page of all that is below each post, in reading order: each reply is followed by
// its own, the oldest first. The caller has checked that the viewer may see the posts.
func (s *Service) Descendants(ctx context.Context, viewer auth.Viewer, posts []id.ID, request page.Request) (map[id.ID]page.Page[Descendant], error) {
	r := &reading{service: s, viewer: viewer, parents: map[id.ID]id.ID{}}
	return page.FillEach(ctx, posts, request, r.entries, r.load)
}

// reading is one pass through some threads. An entry's position is BRANCH/POST: the keys of the direct
// reply that leads to it, and its own. So a page needs only its own branches, and not the whole thread.
type reading struct {
	service *Service
	viewer  auth.Viewer
	parents map[id.ID]id.ID
}

func (r *reading) entries(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	branches := make([]page.Query, len(queries))
	for i, q := range queries {
		branch, _, _ := strings.Cut(q.After, "/")
		branches[i] = page.Query{Owner: q.Owner, After: branch, Limit: q.Limit + 1} // The first may have been read to its end.
	}
	links, err := r.service.deps.Store.LinksBelow(ctx, branches)
	if err != nil {
		return nil, err
	}
	children := map[id.ID][]id.ID{}
	for _, link := range links {
		r.parents[link.PostID], children[link.ParentID] = link.ParentID, append(children[link.ParentID], link.PostID)
	}
	for parent, replies := range children {
		slices.Sort(replies)
		children[parent] = slices.Compact(replies)
	}
	lists := make([][]page.Entry, len(queries))
	for i, q := range queries {
		var list []page.Entry
		for _, branch := range children[q.Owner] {
			if branch.Key() < branches[i].After || len(list) >= q.Limit {
				continue
			}
			list = flatten(list, children, branch, branch)
			// If the cursor's post has been erased, its branch is read again.
			list = list[slices.IndexFunc(list, func(e page.Entry) bool { return e.Position == q.After })+1:]
		}
		lists[i] = list[:min(len(list), q.Limit)]
	}
	return lists, nil
}

func flatten(list []page.Entry, children map[id.ID][]id.ID, branch, post id.ID) []page.Entry {
	list = append(list, page.Entry{Position: branch.Key() + "/" + post.Key(), ID: post})
	for _, reply := range children[post] {
		list = flatten(list, children, branch, reply)
	}
	return list
}

// line returns an entry's ancestors within its branch, the nearest first, and the post that the branch answers.
func (r *reading) line(entry page.Entry) (line []id.ID, top id.ID) {
	branch, _, _ := strings.Cut(entry.Position, "/")
	post := entry.ID
	for post != "" && post.Key() != branch {
		post = r.parents[post]
		line = append(line, post)
	}
	return line, r.parents[post]
}

// load judges the entries' ancestors too, since only those that are shown count towards a depth.
func (r *reading) load(ctx context.Context, entries []page.Entry) (map[page.Entry]Descendant, error) {
	ids := page.IDs(entries)
	for _, entry := range entries {
		line, _ := r.line(entry)
		ids = append(ids, line...)
	}
	shown, err := r.service.unmuted(ctx, r.viewer, id.Unique(ids))
	if err != nil {
		return nil, err
	}
	placed := make(map[page.Entry]Descendant, len(entries))
	for _, entry := range entries {
		if post := shown[entry.ID]; post != nil {
			line, top := r.line(entry)
			line = append(slices.DeleteFunc(line, func(above id.ID) bool { return shown[above] == nil }), top)
			placed[entry] = Descendant{Post: post, ParentID: line[0], Depth: len(line)}
		}
	}
	return placed, nil
}
