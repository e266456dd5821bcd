package picture

import (
	"bufio"

	"github.com/kovidgoyal/imaging/prism/meta/jpegmeta"
)

// jpegMetadata never fails: the decoder reads files whose headers jpegmeta gives up on.
func jpegMetadata(r *bufio.Reader) (found metadata, _ error) {
	if data, _ := jpegmeta.ExtractMetadata(r); data != nil {
		found.exif = data.ExifData()
		found.profile, _ = data.ICCProfileData()
	}
	return found, nil
}
