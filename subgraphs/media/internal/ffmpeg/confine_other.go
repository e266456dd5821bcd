//go:build !linux

package ffmpeg

import "os/exec"

// startConfined has only the limits on pixels to bound memory with.
func startConfined(command *exec.Cmd) error { return command.Start() }
