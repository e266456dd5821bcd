package ffmpeg_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/stacktest"
	"tidings/subgraphs/media/internal/ffmpeg"
	"tidings/subgraphs/media/internal/ffmpeg/ffmpegtest"
)

func TestTheSettingComesBeforeThePath(t *testing.T) {
	t.Setenv("PATH", filepath.Dir(stacktest.FFmpeg(t)))
	assert.NoError(t, contract.Must(ffmpeg.Find(""))(t).Require("MP4", "libx264"))
	assert.ErrorContains(t, contract.Must(ffmpeg.Find(""))(t).Require("MP4", "nothing"), "an FFmpeg that has nothing")
	assert.ErrorContains(t, contract.Must(ffmpeg.Find("none"))(t).Require("MP4"), "installs FFmpeg 9")
	_, err := ffmpeg.Find(filepath.Join(t.TempDir(), "ffmpeg"))
	assert.Error(t, err, "a setting that is wrong is not passed over")
}

func TestAnOldVersionSaysSo(t *testing.T) {
	assert.NoError(t, ffmpegtest.Program(t).TooOld("HEIC"))
	dir := t.TempDir()
	for _, name := range []string{"ffmpeg", "ffprobe"} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\necho ffmpeg version 5.1.6-0+deb12u1\n"), 0o700)) //nolint:gosec // It is a program.
	}
	assert.ErrorContains(t, contract.Must(ffmpeg.At(filepath.Join(dir, "ffmpeg")))(t).TooOld("HEIC"), "FFmpeg 5 is too old for HEIC")
}

func TestARunEndsWithItsContextAndIsNotBlamedOnTheFile(t *testing.T) {
	job := contract.Must(ffmpegtest.Program(t).Start(strings.NewReader("")))(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()

	err := job.Run(ctx, func(float64) { cancel() }, strings.Fields("-re -f lavfi -i color -f null -"))

	require.ErrorIs(t, err, context.Canceled)
	require.NoError(t, job.Close())
	assert.NoFileExists(t, job.Path(ffmpeg.Input))
}
