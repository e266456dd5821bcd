package picture

import (
	"image"
	"io"
	"runtime/debug"
	"sync"

	"github.com/gen2brain/webp"
)

const (
	// webpEffort is from 0 to 6, and trades time for bytes.
	webpEffort = 2
	// Encoding this many pixels takes about a twentieth of a second.
	briefPixels = 200_000
)

// longEncode guards the garbage collector's setting, of which a process has only one.
var longEncode sync.Mutex

// encodeWebP runs libwebp as WebAssembly, which is compiled on first use. Go cannot interrupt that
// code, so a collection that began meanwhile would stop every request until the picture was done.
// Long encodes therefore take turns, and put collection off until they end.
func encodeWebP(w io.Writer, pixels *image.NRGBA, quality int) error {
	webp.Init()
	if pixels.Rect.Dx()*pixels.Rect.Dy() > briefPixels {
		longEncode.Lock()
		defer longEncode.Unlock()
		defer debug.FreeOSMemory()
		defer debug.SetGCPercent(debug.SetGCPercent(-1))
	}
	return webp.Encode(w, pixels, webp.Options{Quality: quality, Method: webpEffort})
}
