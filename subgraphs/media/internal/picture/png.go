package picture

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"io"
)

// pngMetadata walks a PNG's chunks to the last one, so it also finds a file that is cut short.
func pngMetadata(r *bufio.Reader) (found metadata, err error) {
	const signature, checksum = 8, 4
	_, err = r.Discard(signature)
	for err == nil {
		var header [8]byte
		if _, err := io.ReadFull(r, header[:]); err != nil {
			return found, err
		}
		length := int64(binary.BigEndian.Uint32(header[:4]))
		var body []byte
		switch string(header[4:]) {
		case "IEND":
			return found, nil
		case "fcTL":
			found.frames++
			_, err = io.CopyN(io.Discard, r, length+checksum)
		case "eXIf":
			found.exif, err = readChunk(r, length, checksum)
		case "iCCP":
			body, err = readChunk(r, length, checksum)
			if found.profile == nil {
				found.profile = inflateProfile(body)
			}
		default:
			_, err = io.CopyN(io.Discard, r, length+checksum)
		}
	}
	return found, err
}

// inflateProfile reads an iCCP chunk. A damaged one gives an empty profile, which is not nil.
func inflateProfile(chunk []byte) []byte {
	_, compressed, _ := bytes.Cut(chunk, []byte{0, 0}) // The end of its name, and the only method.
	inflated, err := zlib.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return []byte{}
	}
	profile, _ := io.ReadAll(io.LimitReader(inflated, maxChunkBytes))
	return profile
}
