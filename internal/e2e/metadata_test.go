package e2e

import (
	"bytes"
	endian "encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// metadataIn names each part of a file that is not needed to show it, and any tell-tale text. It lists
// what is allowed, so that a kind of metadata that nobody thought of shows too.
func metadataIn(file []byte) []string {
	found := regexp.MustCompile(`Exif\x00\x00|xmpmeta|com\.apple|com\.android|[+-]\d\d\.\d{3,}[+-]\d{3}\.\d{3,}`).FindAllString(string(file), -1)
	var parts []string
	var allowed string
	switch {
	case bytes.HasPrefix(file, []byte("\xff\xd8")):
		parts, allowed = jpegSegments(file), "c0 c4 db e0"
	case bytes.HasPrefix(file, []byte("\x89PNG")):
		for rest := file[8:]; len(rest) > 0; rest = rest[12+endian.BigEndian.Uint32(rest):] {
			parts = append(parts, string(rest[4:8]))
		}
		allowed = "IHDR IDAT IEND"
	case bytes.HasPrefix(file, []byte("RIFF")):
		for rest := file[12:]; len(rest) > 0; rest = rest[8+(endian.LittleEndian.Uint32(rest[4:])+1)&^1:] {
			parts = append(parts, strings.TrimSpace(string(rest[:4])))
		}
		allowed = "VP8 VP8L VP8X ALPH ANIM ANMF"
	case bytes.HasPrefix(file, []byte("#EXTM3U")):
		parts = regexp.MustCompile(`(?m)^#[^:\n]*`).FindAllString(string(file), -1)
		allowed = "#EXTM3U #EXTINF #EXT-X-VERSION #EXT-X-INDEPENDENT-SEGMENTS #EXT-X-STREAM-INF #EXT-X-TARGETDURATION #EXT-X-MEDIA-SEQUENCE " +
			"#EXT-X-PLAYLIST-TYPE #EXT-X-MAP #EXT-X-BYTERANGE #EXT-X-ENDLIST"
	default: // The one tag that is allowed names the program that wrote the file.
		parts, allowed = boxes(file), "ftyp styp free mdat sidx moof mvex mvhd tkhd edts mdhd minf vide soun pict mdir \xa9too pitm iloc iprp av01"
	}
	return append(found, slices.DeleteFunc(parts, func(part string) bool { return slices.Contains(strings.Split(allowed, " "), part) })...)
}

func jpegSegments(file []byte) (markers []string) {
	const startOfScan = 0xda
	for rest := file[2:]; rest[1] != startOfScan; rest = rest[2+int(endian.BigEndian.Uint16(rest[2:])):] {
		markers = append(markers, fmt.Sprintf("%x", rest[1]))
	}
	return markers
}

// boxes lists the innermost boxes of MP4 and its relatives, with tracks and items by their types.
func boxes(file []byte) (names []string) {
	for len(file) >= 8 {
		size, name := int(endian.BigEndian.Uint32(file)), string(file[4:8])
		if size < 8 || size > len(file) {
			return append(names, "a box of no plain size")
		}
		body := file[8:size]
		switch skip, holds := map[string]int{"moov": 0, "trak": 0, "mdia": 0, "udta": 0, "ilst": 0, "meta": 4, "iinf": 6}[name]; {
		case holds:
			names = append(names, boxes(body[skip:])...)
		case name == "hdlr", name == "infe":
			names = append(names, string(body[8:12]))
		case name == "mvhd" && endian.BigEndian.Uint64(body[4:]) != 0:
			names = append(names, "the time of recording")
		default:
			names = append(names, name)
		}
		file = file[size:]
	}
	return names
}
