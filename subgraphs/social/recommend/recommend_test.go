package recommend

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/relation"
)

// world is a Source that counts the lists and the counts that are asked of it.
type world struct {
	lists            map[id.ID][]id.ID
	profiles         map[id.ID]relation.Relation
	opened, measured int
	broken           error
}

func user(name string) id.ID { return id.Of(id.User, name) }

func users(names ...string) []id.ID { return id.Each(names, user) }

func crowd(prefix string, count int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprint(prefix, i))
	}
	return names
}

func newWorld(follows map[string][]string) *world {
	w := &world{lists: map[id.ID][]id.ID{}, profiles: map[id.ID]relation.Relation{}}
	for from, to := range follows {
		w.lists[user(from)] = users(to...)
	}
	return w
}

func (w *world) Followees(_ context.Context, accounts []id.ID, limit int) (map[id.ID][]id.ID, error) {
	w.opened += len(accounts)
	lists := map[id.ID][]id.ID{}
	for _, account := range accounts {
		lists[account] = w.lists[account][:min(len(w.lists[account]), limit)]
	}
	return lists, w.broken
}

func (w *world) Participants(ctx context.Context, topics []id.ID) (map[id.ID][]id.ID, error) {
	return w.Followees(ctx, topics, listLength)
}

func (w *world) FollowerCounts(_ context.Context, accounts []id.ID) (map[id.ID]int, error) {
	w.measured += len(accounts)
	counts := map[id.ID]int{}
	for owner, list := range w.lists {
		for _, account := range list {
			if owner.Kind() == id.User {
				counts[account]++
			}
		}
	}
	return counts, nil
}

func (w *world) Profiles(context.Context, []id.ID) (map[id.ID]relation.Relation, error) {
	return w.profiles, nil
}

func (w *world) subject(name string) Subject {
	return Subject{ID: user(name), Followees: w.lists[user(name)]}
}

func (w *world) rank(t *testing.T, subject Subject, popular ...string) []Pick {
	return contract.Must(New(w, users(popular...)).Rank(t.Context(), []Subject{subject}))(t)[0]
}

func names(picks []Pick) (all []string) {
	for _, pick := range picks {
		all = append(all, pick.Account.Key())
	}
	return all
}

func TestMoreAndChoosierFolloweesCountForMore(t *testing.T) {
	w := newWorld(map[string][]string{
		"me": {"keen", "choosy", "other"}, "keen": append(crowd("any", 5), "shared"), "choosy": {"shared", "rare", "me", "keen"}, "other": {"me"},
	})
	picks := w.rank(t, w.subject("me"))
	assert.Equal(t, append([]string{"shared", "rare"}, crowd("any", 5)...), names(picks))
	assert.Equal(t, Pick{Account: user("shared"), Via: user("choosy")}, picks[0])
}

func TestAnAccountOfOnesOwnCircleGoesAheadOfOneThatEveryoneFollows(t *testing.T) {
	w := newWorld(map[string][]string{"me": {"friend"}, "friend": {"a-star", "neighbour"}})
	for _, fan := range crowd("fan", 20) {
		w.lists[user(fan)] = users("a-star")
	}
	assert.Equal(t, []string{"neighbour", "a-star"}, names(w.rank(t, w.subject("me"), "a-star")))
}

func TestANewAccountGetsItsTopicsItsFollowersAndTheMostFollowed(t *testing.T) {
	w, post := newWorld(map[string][]string{"fan": {"me", "star", "known"}, "known": {"star"}}), id.Of(id.Post, "liked")
	w.lists[post] = users("author", "me")
	assert.Equal(t, []string{"star", "known"}, names(w.rank(t, Subject{ID: user("me")}, "star", "known", "me")))
	assert.Equal(t, []Pick{{Account: user("author"), Similar: true}, {Account: user("fan")}},
		w.rank(t, Subject{ID: user("me"), Followers: users("fan"), Topics: []id.ID{post}}))
	assert.Empty(t, w.rank(t, Subject{ID: user("me")}))
}

func TestTheFollowedAndTheUnwantedAreNeverPicked(t *testing.T) {
	followees := crowd("followee", walkedFollowees+1)
	oldest, post := followees[walkedFollowees], id.Of(id.Post, "liked")
	w := newWorld(map[string][]string{"me": followees, followees[0]: {"me", oldest, "unwanted", "new"}})
	w.lists[post] = users(oldest, "unwanted")
	me := w.subject("me")
	me.Unwanted, me.Followers, me.Topics = users("unwanted"), users("unwanted", oldest), []id.ID{post}
	assert.Equal(t, []string{"new"}, names(w.rank(t, me, "unwanted", oldest, "me")))
}

func TestOnlyListsThatTheSubjectMayReadHaveAnEffect(t *testing.T) {
	w := newWorld(map[string][]string{"me": {"friend"}, "friend": {"a", "b", "lead"}, "lead": {"b", "far"}, "outsider": {"a"}})
	order := func() []string {
		return slices.DeleteFunc(names(w.rank(t, w.subject("me"))), func(name string) bool { return name == "lead" })
	}
	assert.Equal(t, []string{"b", "a"}, order(), "a third step reorders, and adds nobody")
	for _, closed := range []relation.Relation{{Private: true}, {Absent: true}} {
		w.profiles[user("lead")] = closed
		assert.Equal(t, []string{"a", "b"}, order())
	}
	w.profiles[user("friend")] = relation.Relation{Private: true}
	assert.Len(t, order(), 2)
	w.profiles[user("friend")] = relation.Relation{Absent: true}
	assert.Empty(t, order())
}

func TestTheReadsForOneAccountAreBounded(t *testing.T) {
	w := newWorld(map[string][]string{"me": crowd("followee", 2*walkedFollowees)})
	for _, followee := range crowd("followee", 2*walkedFollowees) {
		w.lists[user(followee)] = users(crowd(followee+"-", 5)...)
	}
	assert.Len(t, w.rank(t, w.subject("me")), rankingLength)
	assert.Equal(t, walkedFollowees+leaderCount, w.opened)
	assert.Equal(t, shortlistLength, w.measured)
}

func TestARankerGivesTheSamePicksWhateverItHasDoneBefore(t *testing.T) {
	const size = 60
	w, all := newWorld(nil), crowd("n", size)
	for i, name := range all {
		w.lists[user(name)] = id.Unique(users(all[(i+1)%size], all[(i+2)%size], all[i*7%size], all[i*i%size]))
	}
	var subjects []Subject
	var alone [][]Pick
	for _, name := range all {
		subjects, alone = append(subjects, w.subject(name)), append(alone, w.rank(t, w.subject(name), "n0", "n1"))
	}

	ranker := New(w, users("n0", "n1"))
	w.broken = errors.New("an outage")
	_, err := ranker.Rank(t.Context(), subjects)
	require.ErrorIs(t, err, w.broken)
	w.broken, w.opened = nil, 0
	for range 2 {
		assert.Equal(t, alone, contract.Must(ranker.Rank(t.Context(), subjects))(t))
	}
	assert.Equal(t, size, w.opened, "each list is read once")
}
