package chaos

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"tidings/bench/chaos/history"
	"tidings/bench/workload"
)

const (
	// firstTimeout is shorter than a pause, so that attempts are abandoned and then applied late.
	firstTimeout = 4 * time.Second
	firstBackOff = 200 * time.Millisecond
)

// perform does the round's next step.
func (r *round) perform(ctx context.Context) {
	n := int(r.taken.Add(1)) - 1
	if n >= len(r.steps) {
		return
	}
	defer close(r.ended[n])
	s := r.steps[n]
	for _, before := range s.after {
		<-r.ended[before]
		if made := r.steps[before]; made.Verb == history.Publish && r.postID(made.Target) == "" {
			return // It was a reply to something hidden.
		}
	}
	if s.surface != "" {
		r.look(ctx, s.surface, s.viewer, s.subject)
	}
	if s.Verb != "" && r.write(ctx, n) && s.surface != "" {
		// The post is now in the caches, and hidden. This is the first moment at which none may serve it.
		sleep(ctx, r.site.grace)
		r.look(ctx, s.surface, s.viewer, s.subject)
		r.look(ctx, history.Home, s.viewer, 0)
	}
}

// write sends a step's mutation until it is answered, as a client would, and reports whether it was acknowledged.
func (r *round) write(ctx context.Context, n int) bool {
	s := r.steps[n]
	for try := 0; ctx.Err() == nil; try++ {
		var at int
		r.record(func(h *history.History) {
			if at = len(h.Attempts); s.Verb == history.Publish {
				h.Drafts[s.Target] = s.draft
			}
			h.Attempts = append(h.Attempts, history.Attempt{Write: s.Write, Step: n, Start: r.now(), Outcome: history.Invoked})
		})
		attempt, cancel := context.WithTimeout(ctx, firstTimeout<<min(try, 3))
		answer, err := r.send(attempt, s, fmt.Sprint("step-", n))
		cancel()
		outcome := outcomeOf(err)
		r.record(func(h *history.History) {
			if err != nil {
				answer = err.Error()
			} else if s.Verb == history.Publish {
				r.posts[s.Target] = answer
			}
			h.Attempts[at].End, h.Attempts[at].Outcome, h.Attempts[at].Answer = r.now(), outcome, answer
		})
		if outcome != history.Unknown {
			return err == nil
		}
		r.failed(err)
		sleep(ctx, firstBackOff<<min(try, 4))
	}
	return false
}

func outcomeOf(err error) history.Outcome {
	if err == nil {
		return history.Acknowledged
	}
	if problem, ok := errors.AsType[*workload.GraphQLError](err); ok && !slices.Contains([]string{"UNAVAILABLE", "INTERNAL", "RATE_LIMITED"}, problem.Code) {
		return history.Refused
	}
	return history.Unknown
}

// send makes one attempt, and returns the id of a post that it publishes.
func (r *round) send(ctx context.Context, s step, key string) (string, error) {
	token, text := r.viewers[s.Actor].Token, fmt.Sprintf("%s post %d version %d", r.word, s.Target, s.Version)
	var mutation string
	variables := map[string]string{"id": r.postID(s.Target)}
	switch s.Verb {
	case history.Publish:
		return r.publish(ctx, token, s.draft, map[string]string{"text": text, "key": key})
	case history.Edit:
		mutation = `mutation($id: ID!, $text: String, $key: String) { editPost(input: {id: $id, text: $text, idempotencyKey: $key}) { __typename } }`
		variables["text"], variables["key"] = text, key
	case history.Delete:
		mutation = `mutation($id: ID!) { deletePost(id: $id) { __typename } }`
	case history.Describe:
		mutation, variables = `mutation($bio: String) { updateProfile(input: {bio: $bio}) { __typename } }`, map[string]string{"bio": fmt.Sprint(s.Version)}
	case history.Follow, history.Unfollow, history.Block, history.Unblock:
		mutation, variables["id"] = fmt.Sprintf(`mutation($id: ID!) { %s(userId: $id) { __typename } }`, s.Verb), r.viewers[s.Target].ID
	default:
		mutation = fmt.Sprintf(`mutation($id: ID!) { %s(postId: $id) { __typename } }`, s.Verb)
	}
	_, err := r.site.client.Query(ctx, token, mutation, variables)
	return "", err
}

func (r *round) publish(ctx context.Context, token string, draft history.Draft, variables map[string]string) (string, error) {
	const mutation = `mutation($text: String!, $key: String, $visibility: Visibility = PUBLIC, $parent: ID, $media: [ID!]) {
		createPost(input: {text: $text, idempotencyKey: $key, visibility: $visibility, replyToId: $parent, mediaIds: $media}) { post { id } } }`
	if draft.FollowersOnly {
		variables["visibility"] = "FOLLOWERS"
	}
	if draft.ReplyTo != 0 {
		variables["parent"] = r.postID(draft.ReplyTo)
	}
	if draft.Photo {
		answer, err := r.fetch(ctx, http.MethodPost, r.site.client.URL+"/media", token, variables["key"], r.site.photo)
		if err != nil {
			return "", err
		}
		variables["media"] = gjson.GetBytes(answer, "id").Str
	}
	data, err := r.site.client.Query(ctx, token, mutation, variables)
	return data.Get("createPost.post.id").Str, err
}

// fetch makes a plain request. With a token, it goes past nginx's cache.
func (r *round) fetch(ctx context.Context, method, url, token, key string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if request.Header.Set("Authorization", "Bearer "+token); key != "" {
		request.Header.Set("Idempotency-Key", key)
	}
	response, err := r.site.client.HTTP.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode < http.StatusMultipleChoices {
		return answer, err
	}
	if problem := gjson.GetBytes(answer, "errors.0"); problem.Exists() {
		return nil, &workload.GraphQLError{Code: problem.Get("extensions.code").Str, Message: problem.Get("message").Str}
	}
	return nil, fmt.Errorf("status %d", response.StatusCode)
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
