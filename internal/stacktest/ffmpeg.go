package stacktest

import (
	"os"
	"path/filepath"
	"testing"
)

// FFmpeg returns the path of the one that `make ffmpeg` installs. Without it the test is skipped or, in CI, fails.
func FFmpeg(t testing.TB) string {
	t.Helper()
	path := filepath.Join(Root(), ".tools", "ffmpeg", "bin", "ffmpeg")
	if _, err := os.Stat(path); err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("this needs FFmpeg: run make ffmpeg")
	}
	return path
}
