package demo

import "tidings/subgraphs/feed"

// The demo accounts. A newcomer signs in as the visitor.
const (
	visitor   = "demo"
	guide     = "demo_guide"
	hills     = "demo_hills"
	dusk      = "demo_dusk"
	languages = "demo_languages"
	stranger  = "demo_stranger"
)

type account struct {
	handle, name, bio string
	follows           []string
}

func accounts() []account {
	return []account{
		{visitor, "Demo Visitor", "The demo account that you sign in to.", []string{guide, hills, dusk, languages}},
		{guide, "Demo Guide", "A demo account that explains the API.", []string{visitor, hills, stranger}},
		{hills, "Demo Hills", "A demo account that posts generated landscapes.", []string{visitor, dusk, guide}},
		{dusk, "Demo Dusk", "A demo account that posts generated sunsets.", []string{hills, stranger}},
		{languages, "Demo Languages", "A demo account that posts in several scripts.", []string{guide, hills}},
		{stranger, "Demo Stranger", "A demo account that you do not follow yet.", []string{visitor, hills}},
	}
}

type post struct {
	by, text          string
	visibility        feed.Visibility
	photo             bool
	answers, quotes   bool // The post before it.
	likers, reposters []string
}

// posts returns the demo's posts, oldest first.
func posts() []post {
	return []post{
		{by: visitor, text: "A first post from the demo account.", likers: []string{guide, hills, dusk}},
		{by: guide, text: "Welcome, @demo. This reply is also waiting in your notifications.", answers: true},
		{by: hills, text: "Five ridges, drawn from sine waves. #hills", photo: true, likers: []string{dusk, visitor}},
		{by: dusk, text: "The same idea from another seed. #hills #sunset", photo: true, quotes: true, likers: []string{hills}},
		{by: languages, text: "東京の夕日はきれいです。 #夕日"},
		{by: languages, text: "مرحبا بالعالم"},
		{by: languages, text: "Un café au soleil. Search for cafe, or for 東京, and you will find these."},
		{by: stranger, text: "You do not follow this account. This is in your feed as a repost. #hills", photo: true, reposters: []string{dusk}},
		{by: hills, text: "This one is for followers only, so its picture has a signed URL.", photo: true, visibility: feed.Followers},
		{by: guide, text: "@demo only you can see this post.", visibility: feed.Mentioned},
		{by: guide, text: "Ask for best(device: {viewportWidth: 360, network: NET_2G, formats: [WEBP]}) to get a lighter picture."},
		{by: dusk, text: "Subscribe to homeFeedEvents in one tab, then createPost in another. #sunset", photo: true, likers: []string{guide}},
	}
}
