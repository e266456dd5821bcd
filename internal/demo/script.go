package demo

import "tidings/subgraphs/feed"

// Login is the handle of the account that a newcomer signs in to.
const Login = "demo"

// The demo accounts.
const (
	visitor   = Login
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

func handles() (all []string) {
	for _, a := range accounts() {
		all = append(all, a.handle)
	}
	return all
}

type post struct {
	by, text          string
	language, key     string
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
		{by: languages, text: "東京の夕日はきれいです。 #夕日", language: "ja"},
		{by: languages, text: "مرحبا بالعالم", language: "ar"},
		{by: languages, text: "Un café au soleil. Search for cafe, or for 東京, and you will find these."},
		{by: stranger, text: "You do not follow this account. This is in your feed as a repost. #hills", photo: true, reposters: []string{dusk}},
		{by: hills, text: "This one is for followers only, so its picture has a signed URL.", photo: true, visibility: feed.Followers},
		{by: guide, text: "@demo only you can see this post.", visibility: feed.Mentioned},
		{by: guide, text: "Ask for best(device: {viewportWidth: 360, network: NET_2G, formats: [WEBP]}) to get a lighter picture."},
		{by: dusk, text: "Subscribe to homeFeedEvents in one tab, then createPost in another. #sunset", photo: true, likers: []string{guide}},
	}
}

// chatter returns the posts that the demo goes round for as long as it runs.
func chatter() []post {
	return []post{
		{by: guide, text: "This post arrived over a live stream. Nothing was refreshed. #tips"},
		{by: hills, text: "A new ridge line, fresh from the generator. #hills", photo: true, likers: []string{dusk, guide}},
		{by: dusk, text: "That is a good seed, @demo_hills.", answers: true},
		{by: languages, text: "山の向こうに日が沈みます。 #夕日", language: "ja", likers: []string{dusk}},
		{by: guide, text: "Switch on “Go offline” in the connection panel, wait a minute, and come back. Every post that you missed is replayed. #tips"},
		{by: dusk, text: "Last light. Choose 2G in the connection panel, and see what this picture costs. #sunset", photo: true, likers: []string{hills}},
		{by: languages, text: "تغرب الشمس خلف التلال. #غروب", language: "ar", likers: []string{hills}},
		{by: guide, text: "Write a post while you are offline. It waits, even through a reload, and is sent once. #tips", likers: []string{languages}},
		{by: stranger, text: "A valley from an account that you may not follow yet. #hills", photo: true, likers: []string{guide}, reposters: []string{hills}},
		{by: languages, text: "太阳落在山后面。 #日落", language: "zh-Hans"},
		{by: guide, text: "Scroll down and reload the page. You come back to the post that you were reading. #tips"},
		{by: hills, text: "Mist would take another sine wave. #hills", likers: []string{stranger}},
		{by: dusk, text: "Or a warmer horizon, like this one. #sunset", photo: true, quotes: true},
		{by: languages, text: "השמש שוקעת מאחורי הגבעות.", language: "he"},
		{by: guide, text: "Search for has:photo #hills, or for one character such as 山. #tips", likers: []string{hills, dusk}},
		{by: languages, text: "해가 언덕 너머로 집니다. #노을", language: "ko", likers: []string{guide}},
		{by: hills, text: "The same hills on any screen: each device gets a rendition of its own. #hills", photo: true, reposters: []string{guide}},
		{by: guide, text: "Each post in “For you” says why it is there. #tips"},
		{by: languages, text: "सूरज पहाड़ियों के पीछे डूब रहा है।", language: "hi"},
		{by: guide, text: "Post something, and the demo accounts will like it. Watch the bell. #tips", likers: []string{dusk}},
		{by: dusk, text: "One more before dark. 🌄 #sunset", photo: true, likers: []string{hills, languages, stranger}},
		{by: hills, text: "Tomorrow, @demo_dusk, a different seed.", answers: true},
		{by: guide, text: "Markup is only text here: <b>bold</b> & <script>nothing</script>. #tips"},
		{by: guide, text: "The demo goes round the same few posts, and deletes the last copy of each. Deletions are live too. #tips"},
	}
}
