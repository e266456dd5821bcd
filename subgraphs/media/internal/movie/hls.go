package movie

import (
	"context"
	"fmt"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"

	"tidings/internal/device"
	"tidings/subgraphs/media/internal/ffmpeg"
)

// lightLines is the top rung of the second playlist, which keeps a player from spending a metered
// link's bytes just because it can.
const lightLines = 240

// files lists what encode has made and, for a video, adds HLS.
func (s source) files(ctx context.Context, seconds float64) (files []File, err error) {
	add := func(file File) {
		info, statErr := os.Stat(s.Path(file.Name))
		if statErr != nil {
			err = statErr
			return
		}
		// A short clip is over its rung's rate only by what a player buffers before it starts.
		file.Bitrate = min(int(float64(info.Size())*8/seconds), file.Bitrate)
		files = append(files, file)
	}
	for _, r := range s.rungs {
		add(File{Name: r.mp4(), Format: device.H264, Size: r.size, Bitrate: r.bitrate()})
	}
	if s.loops() {
		add(File{Name: loopFile, Format: device.WebP, Size: s.loopSize(), Bitrate: math.MaxInt})
	}
	if err != nil || s.animation() {
		return files, err
	}
	streams, err := s.segment(ctx)
	return append(files, streams...), err
}

// segment repacks each MP4 as one file of fragments, which a playlist points into by byte range.
func (s source) segment(ctx context.Context) ([]File, error) {
	var inputs, outputs []string
	for i, r := range s.rungs {
		inputs = append(inputs, ffmpeg.From("mov", r.mp4())...)
		outputs = append(outputs, strings.Fields(fmt.Sprintf("-map %d -c copy -f hls -hls_time %d -hls_playlist_type vod -hls_segment_type fmp4 "+
			"-hls_flags single_file+independent_segments -hls_segment_filename %s.m4s %[3]s.m3u8", i, segmentSeconds, r.name()))...)
	}
	if err := s.Run(ctx, nil, inputs, outputs); err != nil {
		return nil, err
	}
	var files []File
	master, bitrate := "#EXTM3U\n#EXT-X-VERSION:7\n#EXT-X-INDEPENDENT-SEGMENTS\n", 0
	for _, r := range s.rungs {
		playlist, err := s.Read(r.name() + ".m3u8")
		if err != nil {
			return nil, err
		}
		// Players take the order of the rungs from this, and a still scene costs about the same in all.
		bitrate = max(peakBitrate(string(playlist)), bitrate+1)
		master += fmt.Sprintf("#EXT-X-STREAM-INF:BANDWIDTH=%d,RESOLUTION=%dx%d,CODECS=%q\n%s.m3u8\n", bitrate, r.size.X, r.size.Y, s.codecs(r), r.name())
		files = append(files, File{Name: r.name() + ".m3u8", Format: device.HLS, Part: true}, File{Name: r.name() + ".m4s", Format: device.H264, Part: true})
		if r == s.top() || r.lines == lightLines {
			name := "up-to-" + r.name() + ".m3u8"
			if err := s.Write(name, strings.NewReader(master)); err != nil {
				return nil, err
			}
			files = append(files, File{Name: name, Format: device.HLS, Size: r.size, Bitrate: r.bitrate()})
		}
	}
	return files, nil
}

// peakBitrate counts a short last segment as a whole one, since a player has that long to fetch it.
func peakBitrate(playlist string) (peak int) {
	longest := 0.0
	for _, segment := range regexp.MustCompile(`#EXTINF:([\d.]+),\s+#EXT-X-BYTERANGE:(\d+)`).FindAllStringSubmatch(playlist, -1) {
		seconds, _ := strconv.ParseFloat(segment[1], 64)
		bytes, _ := strconv.ParseFloat(segment[2], 64)
		longest = max(longest, seconds, 1)
		peak = max(peak, int(bytes*8/longest))
	}
	return peak
}

func (s source) codecs(r rung) string {
	codecs := fmt.Sprintf("avc1.4d40%02x", r.level)
	if s.audio != nil {
		codecs += ",mp4a.40.2"
	}
	return codecs
}
