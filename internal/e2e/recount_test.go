package e2e

import (
	"path/filepath"
	"testing"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/config"
	"tidings/internal/contract"
	"tidings/internal/mongodb/mongotest"
	"tidings/internal/sqlitedb"
	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

// damageCounts takes 5 from each of a post's counts, gives it 3 reposts that it lacks, and gives an account 9 followers.
func damageCounts(t *testing.T, site *testrig.Site, post, account string) {
	ctx, cfg := t.Context(), contract.Must(config.Parse(site.Flags...))(t)
	if !stacktest.Enabled() {
		run := func(file, statement, subject string) {
			db := contract.Must(sqlitedb.Open(ctx, filepath.Join(cfg.Data, file), sqlitedb.Options{}))(t)
			contract.Must(db.Exec(ctx, statement, subject))(t)
			require.NoError(t, db.Close())
		}
		run("feed.db", "UPDATE counts SET total = total - 5 WHERE post_id = ?", post)
		run("feed.db", "INSERT INTO counts VALUES (?, 'repost', 3)", post)
		run("social.db", "UPDATE accounts SET followers = 9 WHERE id = ?", account)
		return
	}
	contract.Must(mongotest.Database(t, cfg).Collection("tallies").UpdateByID(ctx, post,
		bson.M{"$inc": bson.M{"counts.like": -5, "counts.publicReplies": -5, "counts.emoji:👍": -5, "counts.repost": 3}}))(t)
	driver := contract.Must(neo4j.NewDriverWithContext(cfg.Neo4j.URIs[0], neo4j.BasicAuth(cfg.Neo4j.Username, cfg.Neo4j.Password, "")))(t)
	defer driver.Close(ctx)
	contract.Must(neo4j.ExecuteQuery(ctx, driver, "MATCH (a:Account {site: $site, id: $id}) SET a.followers = 9",
		map[string]any{"site": cfg.Site, "id": account}, neo4j.EagerResultTransformer))(t)
}

func TestARecountMendsDamagedCountsOnARunningSite(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, fan := site.SignUp("author"), site.SignUp("fan")
	fan.Follow(author)
	post := author.Post("counted")
	fan.Do(testrig.ToPost("like", post))
	fan.Do(testrig.ToPost("bookmark", post))
	fan.Do(withEmoji("react", post, "👍"))
	fan.Post("counted", vars{"replyToId": post})
	fan.Post("not counted", vars{"replyToId": post, "visibility": "FOLLOWERS"})
	fan.Delete(fan.Post("not counted", vars{"replyToId": post}))
	counts := func() string {
		return postField(fan, post, "likeCount repostCount replyCount reactions { count } author { followerCount }").
			Get("[likeCount,repostCount,replyCount,reactions.0.count,author.followerCount]").Raw
	}
	damageCounts(t, site, post, author.ID)
	require.Equal(t, "[-4,3,-4,-4,9]", counts(), "drift is not hidden")

	summary, progress, err := command(t, site.Flags, "jobs", "run", "recount")

	require.NoError(t, err, progress)
	assert.Equal(t, "Mended 4 counts of posts, and the counts of 1 accounts.\n", summary)
	assert.Contains(t, progress, "posts")
	assert.Equal(t, "[1,0,1,1,1]", counts())
	summary, _, err = command(t, site.Flags, "jobs", "run", "recount")
	require.NoError(t, err)
	assert.Contains(t, summary, "Mended 0 counts of posts, and the counts of 0 accounts.")

	summary, _, err = command(t, site.Flags, "jobs", "run", "timelines")
	require.NoError(t, err)
	assert.Contains(t, summary, "Listed every post")
	assert.Contains(t, fan.FeedPosts(20), post)
}
