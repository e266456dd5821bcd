package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"tidings/internal/stacktest"
	"tidings/internal/testrig"
	"tidings/internal/testrig/browser"
)

// playerPage starts on the lowest rung, and leaves the rest to the player.
const playerPage = `<!doctype html><video muted autoplay></video><script src="hls.js"></script><script>
const video = document.querySelector("video"), hls = new Hls({startLevel: 0}), seen = {heights: [], errors: []};
video.defaultPlaybackRate = 4;
video.onresize = () => seen.heights.push(video.videoHeight);
video.onerror = () => seen.errors.push(video.error.message);
hls.on(Hls.Events.ERROR, (_, error) => error.fatal && seen.errors.push(error.details));
hls.loadSource(location.hash.slice(1));
hls.attachMedia(video);
</script>`

func TestAFollowersOnlyStreamPlaysInChromium(t *testing.T) {
	t.Parallel()
	testrig.NeedModules(t, "tools")
	pages := http.NewServeMux()
	pages.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, playerPage) })
	pages.Handle("/hls.js", http.FileServer(http.Dir(filepath.Join(stacktest.Root(), "tools", "node_modules", "hls.js", "dist"))))
	app := httptest.NewServer(pages)
	t.Cleanup(app.Close)
	author := testrig.Start(t, withFFmpeg(t), "--cors-origins", app.URL).SignUp("author")
	video := author.Upload(clip(t, "426x240", 12))
	author.Post("", vars{"mediaIds": []string{video}, "visibility": "FOLLOWERS"})

	tab := browser.Start(t)
	tab.Open(app.URL + "/#" + readMedia(author, video, "best(device: {formats: [HLS]}) { url }").Get("best.url").Str)

	var state gjson.Result
	testrig.Until(t, "it has played to its end", func() bool {
		state = gjson.Parse(tab.Evaluate(`JSON.stringify({...seen, ended: video.ended, time: video.currentTime, sound: video.webkitAudioDecodedByteCount})`))
		require.Empty(t, state.Get("errors").Array())
		return state.Get("ended").Bool()
	})
	assert.InDelta(t, 12, state.Get("time").Num, 0.5)
	assert.Positive(t, state.Get("sound").Int())
	assert.Subset(t, testrig.Strings(state.Get("heights")), []string{"144", "240"}, "it changes rung")
}
