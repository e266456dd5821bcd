package media

import (
	"bytes"
	"context"
	"io"
	"os"

	"tidings/internal/id"
	"tidings/subgraphs/media/internal/filetype"
	"tidings/subgraphs/media/internal/movie"
	"tidings/subgraphs/media/internal/picture"
)

// render stores an upload's renditions, and returns what it has learnt of it.
func (s *Service) render(ctx context.Context, m *Media) (Content, error) {
	original, err := s.deps.Blobs.Open(ctx, originalKey(m.ID))
	if err != nil {
		return Content{}, err
	}
	defer original.Close()
	if *m.Kind == Photo {
		set, err := s.renderer.Render(ctx, original)
		if err != nil {
			return Content{}, err
		}
		return s.keepStills(ctx, m, set)
	}
	info, err := picture.Inspect(original)
	if err != nil {
		return Content{}, err
	}
	if info.Type.Family == filetype.Plain && (s.ffmpeg.Require(info.Type.Name, "libx264") != nil || info.Type.Name == "WebP" && s.ffmpeg.TooOld("WebP") != nil) {
		return s.animate(ctx, m, original)
	}
	return s.transcode(ctx, m, original, info.Type)
}

func (s *Service) keepStills(ctx context.Context, m *Media, set picture.Set) (Content, error) {
	content := Content{Kind: m.Kind, Width: &set.Width, Height: &set.Height, BlurHash: &set.BlurHash, Colour: &set.Colour}
	for _, r := range set.Renditions {
		file := File{Name: r.Name(), Format: r.Format, Width: r.Width, Height: r.Height, ByteSize: len(r.Data), Alpha: r.Alpha}
		if r.Data == nil {
			file.ByteSize, file.Later = r.Estimate, true
		} else if err := s.deps.Blobs.Put(ctx, renditionKey(m.ID, file), bytes.NewReader(r.Data)); err != nil {
			return Content{}, err
		}
		content.Files = append(content.Files, file)
	}
	return content, nil
}

// animate is the way without FFmpeg.
func (s *Service) animate(ctx context.Context, m *Media, original io.ReadSeeker) (Content, error) {
	animation, err := s.renderer.Animate(ctx, original)
	if err == nil {
		err = movie.CheckLength(animation.Seconds)
	}
	if err != nil {
		return Content{}, err
	}
	content, err := s.keepStills(ctx, m, animation.Set)
	content.DurationSeconds = &animation.Seconds
	for _, r := range animation.Loops {
		file := File{
			Name: "loop-" + r.Name(), Format: r.Format, Width: r.Width, Height: r.Height, ByteSize: len(r.Data),
			Bitrate: 1 + int(float64(len(r.Data))*8/animation.Seconds),
		}
		if content.Files = append(content.Files, file); err == nil {
			err = s.deps.Blobs.Put(ctx, renditionKey(m.ID, file), bytes.NewReader(r.Data))
		}
	}
	return content, err
}

func (s *Service) transcode(ctx context.Context, m *Media, original io.ReadSeeker, fileType filetype.Type) (Content, error) {
	if err := s.ffmpeg.Require(fileType.Name); err != nil {
		return Content{}, err
	}
	if _, err := original.Seek(0, io.SeekStart); err != nil {
		return Content{}, err
	}
	job, err := s.ffmpeg.Start(original)
	if err != nil {
		return Content{}, err
	}
	defer job.Close()
	made, err := movie.Transcode(ctx, job, fileType, s.reporter(ctx, m))
	if err != nil {
		return Content{}, err
	}
	posters, err := s.renderer.Ladder(ctx, made.Poster)
	if err != nil {
		return Content{}, err
	}
	content, err := s.keepStills(ctx, m, posters)
	content.Width, content.Height, content.DurationSeconds = &made.Width, &made.Height, &made.Seconds
	for _, f := range made.Files {
		file := File{Name: f.Name, Format: f.Format, Width: f.Size.X, Height: f.Size.Y, Bitrate: max(f.Bitrate, 1), Part: f.Part}
		if err == nil {
			file.ByteSize, err = s.keepFile(ctx, m.ID, file, job.Path(f.Name))
		}
		content.Files = append(content.Files, file)
	}
	return content, err
}

func (s *Service) keepFile(ctx context.Context, media id.ID, file File, path string) (size int, err error) {
	content, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer content.Close()
	info, err := content.Stat()
	if err != nil {
		return 0, err
	}
	return int(info.Size()), s.deps.Blobs.Put(ctx, renditionKey(media, file), content)
}
