package picture

import (
	"bytes"
	"encoding/binary"
	"image"

	"github.com/kovidgoyal/imaging"
	"github.com/kovidgoyal/imaging/prism/meta/icc"
)

// toSRGB converts a picture from its ICC profile, possibly in place. As in a browser, a profile that
// is missing, unreadable or meant for other channels leaves the colours as they are.
func toSRGB(img image.Image, profile []byte) image.Image {
	if !selfContained(profile) {
		return img
	}
	parsed, err := icc.NewProfileReader(bytes.NewReader(profile)).ReadProfile()
	if err != nil {
		return img
	}
	converted, err := imaging.ConvertToSRGB(parsed, imaging.Relative, true, img)
	if err != nil {
		return img
	}
	return converted
}

// selfContained checks the lengths that the profile reader allocates on trust. One damaged byte in
// them asks for gigabytes, which ends the process.
func selfContained(profile []byte) bool {
	const tagTable, entryBytes = 132, 12
	size := int64(len(profile))
	number := func(at int64) int64 {
		if at+4 > size {
			return size + 1
		}
		return int64(binary.BigEndian.Uint32(profile[at:]))
	}
	end := tagTable + number(tagTable-4)*entryBytes
	if end > size {
		return false
	}
	for entry := int64(tagTable); entry < end; entry += entryBytes {
		tag, length := number(entry+4), number(entry+8)
		if tag < end || tag+length > size {
			return false
		}
		// A lookup table is checked against its length, unless its samples claim to take no bytes.
		lookup := bytes.HasPrefix(profile[tag:], []byte("mAB ")) || bytes.HasPrefix(profile[tag:], []byte("mBA "))
		if table := number(tag + 24); lookup && table != 0 && number(tag+table+16)>>24 == 0 {
			return false
		}
	}
	for at := range size { // Curves also nest inside other tags.
		if bytes.HasPrefix(profile[at:], []byte("curv\x00")) && number(at+8) > size {
			return false
		}
	}
	return true
}
