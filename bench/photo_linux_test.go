package bench

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"tidings/internal/contract"
	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

// BenchmarkPhotoToReady compares a server's work on a 12-megapixel photo, from upload to READY, with one
// FFmpeg call that makes the same renditions. The server's memory is what it and its children hold above idle.
func BenchmarkPhotoToReady(b *testing.B) {
	const rounds = 3
	sample := testrig.Sample(b, "media/phone_pixel8_ultrahdr_gps.jpg")
	photo, binary := contract.Must(os.ReadFile(sample))(b), contract.Must(testrig.Install(b.TempDir()))(b)
	serve := append(append([]string{"serve", "--no-rate-limits"}, testrig.Stores(b)...), "--media-ffmpeg", stacktest.FFmpeg(b))
	first := binary.Spawn(b, serve...)
	author := first.SignUp("author")
	require.NoError(b, first.Stop()) // Hashing a password leaves spare memory, which would hide the photo's.
	server := binary.Spawn(b, serve...)
	author = author.At(server.Endpoint)
	author.Upload(testrig.Photo(b, 16, 16))
	idle := resident(server.PID())

	var ourCPU, theirCPU time.Duration
	var ourPeak, theirPeak, n int
	for b.Loop() {
		for range rounds {
			var made gjson.Result
			before := cpu(b, server.PID())
			ourPeak = max(ourPeak, peak(server.PID(), func() { made = toReady(b, author, photo) })-idle)
			ourCPU += cpu(b, server.PID()) - before

			call := exec.Command(stacktest.FFmpeg(b), oneCall(sample)...)
			call.Dir, call.Stderr = b.TempDir(), b.Output()
			require.NoError(b, call.Start())
			theirPeak = max(theirPeak, peak(call.Process.Pid, func() { require.NoError(b, call.Wait()) }))
			theirCPU, n = theirCPU+call.ProcessState.UserTime()+call.ProcessState.SystemTime(), n+1

			for _, r := range made.Get("#(byteSize>0)#").Array() {
				name, _, _ := strings.Cut(path.Base(r.Get("url").Str), "?")
				require.InEpsilon(b, r.Get("byteSize").Int(), contract.Must(os.Stat(filepath.Join(call.Dir, name)))(b).Size(), 0.1, "both make %s alike", name)
			}
		}
	}
	b.Logf("server: %v and %d MB above %d MB idle; FFmpeg: %v and %d MB", ourCPU/time.Duration(n), ourPeak>>20, idle>>20, theirCPU/time.Duration(n), theirPeak>>20)
	report(b, "CPU/FFmpeg", float64(ourCPU)/float64(theirCPU))
	report(b, "memory/FFmpeg", float64(ourPeak)/float64(theirPeak))
}

func toReady(b *testing.B, c *testrig.Client, photo []byte) (renditions gjson.Result) {
	id := c.Fetch(http.MethodPost, "/media", photo).Get("id").Str
	for events := c.Subscribe(fmt.Sprintf("subscription { mediaProgress(id: %q) { status renditions { url byteSize } } }", id)); ; {
		if event := events.Next(); event.Get("status").Str != "PROCESSING" {
			require.Equal(b, "READY", event.Get("status").Str)
			return event.Get("renditions")
		}
	}
}

// oneCall has the server's settings and its short cuts: it decodes at half size, and shrinks once before
// the rungs part. It is spared the colour profile, the placeholder and storage.
func oneCall(input string) []string {
	const scaling, avif = "flags=bicubic+accurate_rnd+full_chroma_int", "libaom-av1 -usage allintra -still-picture 1 -threads 1 -cpu-used 6 -crf "
	outputs := [][2]string{
		{"160.webp", "libwebp -quality 72"}, {"160.jpeg", "mjpeg -q:v 5"},
		{"360.webp", "libwebp -quality 56"}, {"360.jpeg", "mjpeg -q:v 8"}, {"360.avif", avif + "31"},
		{"720.webp", "libwebp -quality 72"}, {"720.jpeg", "mjpeg -q:v 5"}, {"720.avif", avif + "27"},
		{"1080.webp", "libwebp -quality 72"}, {"1080.jpeg", "mjpeg -q:v 5"},
	}
	var labels, scalers, encoders strings.Builder
	for i, output := range outputs {
		width, format, _ := strings.Cut(output[0], ".")
		fmt.Fprintf(&labels, "[in%d]", i)
		fmt.Fprintf(&scalers, ";[in%d]scale=%s:-1:%s:out_range=%s,format=yuv420p[out%[1]d]", i, width, scaling, map[bool]string{true: "pc", false: "tv"}[format == "jpeg"])
		fmt.Fprintf(&encoders, " -map [out%d] -c:v %s %s", i, output[1], output[0])
	}
	graph := fmt.Sprintf("[0]sidedata=delete,scale=1080:-1:%s,split=%d%s%s", scaling, len(outputs), &labels, &scalers)
	return append([]string{"-v", "error", "-lowres", "1", "-f", "jpeg_pipe", "-i", input, "-filter_complex", graph}, strings.Fields(strings.ReplaceAll(encoders.String(), "-c:v", "-frames:v 1 -c:v"))...)
}

// cpu returns the time that a process and its ended children have used.
func cpu(b *testing.B, pid int) (used time.Duration) {
	_, stat, _ := strings.Cut(string(contract.Must(os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)))(b)), ") ")
	for _, ticks := range strings.Fields(stat)[11:15] {
		used += time.Duration(contract.Must(strconv.Atoi(ticks))(b)) * 10 * time.Millisecond
	}
	return used
}

// peak samples the memory of a process and its children while work runs.
func peak(pid int, work func()) int {
	done, result := make(chan struct{}), make(chan int, 1)
	go func() {
		for most := 0; ; most = max(most, resident(pid)) {
			select {
			case <-done:
				result <- most
				return
			case <-time.After(10 * time.Millisecond):
			}
		}
	}()
	work()
	close(done)
	return <-result
}

// resident returns the memory of a process and of the FFmpegs that it has started.
func resident(pid int) (total int) {
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		stat, _ := os.ReadFile(path) // It may have ended.
		name, rest, _ := strings.Cut(string(stat), ") ")
		fields := strings.Fields(rest)
		if len(fields) > 21 && (strings.HasPrefix(name, fmt.Sprint(pid, " ")) || strings.HasSuffix(name, "(ffmpeg") && fields[1] == strconv.Itoa(pid)) {
			pages, _ := strconv.Atoi(fields[21])
			total += pages * os.Getpagesize()
		}
	}
	return total
}
