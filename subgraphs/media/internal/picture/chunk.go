package picture

import "io"

// maxChunkBytes bounds the memory that one piece of metadata takes, whatever length it claims. The
// PNG and WebP readers of the imaging module have no such bound, which is why they are not used.
const maxChunkBytes = 4 << 20

// readChunk returns the start of a chunk's body, and skips the rest of it and its trailer.
func readChunk(r io.Reader, length, trailer int64) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(r, min(length, maxChunkBytes)))
	if err != nil {
		return nil, err
	}
	_, err = io.CopyN(io.Discard, r, length-int64(len(body))+trailer)
	return body, err
}
