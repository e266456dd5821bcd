package picture

import (
	"bufio"
	"bytes"
	"errors"
	"image"
	"image/draw"
	"image/gif"
	"io"
)

// gifMetadata counts the frames without decoding them.
func gifMetadata(r *bufio.Reader) (found metadata, err error) {
	const extension, frame, trailer = '!', ',', ';'
	var screen [13]byte
	if _, err = io.ReadFull(r, screen[:]); err == nil {
		_, err = r.Discard(paletteBytes(screen[10]))
	}
	for ; err == nil; err = skipBlocks(r) {
		introducer, err := r.ReadByte()
		skip := 1 // An extension's label, or a frame's code size.
		switch {
		case found.frames > 0 && (introducer == trailer || errors.Is(err, io.EOF)):
			return found, nil
		case introducer == frame:
			var descriptor [9]byte
			_, err = io.ReadFull(r, descriptor[:])
			found.frames, skip = found.frames+1, skip+paletteBytes(descriptor[8])
		case introducer != extension:
			err = errors.New("no frame or extension where one is due")
		}
		if err == nil {
			_, err = r.Discard(skip)
		}
		if err != nil {
			return found, err
		}
	}
	return found, err
}

func paletteBytes(flags byte) int {
	if flags&0x80 == 0 {
		return 0
	}
	return 3 << (flags&7 + 1)
}

// skipBlocks passes a run of length-prefixed blocks, which an empty one ends.
func skipBlocks(r *bufio.Reader) error {
	for {
		length, err := r.ReadByte()
		if length == 0 {
			return err
		}
		if _, err := r.Discard(int(length)); err != nil {
			return err
		}
	}
}

// decodeGIF places the frame on the whole picture, of which it may cover only a part.
func decodeGIF(r io.Reader) (image.Image, error) {
	var head bytes.Buffer
	config, err := gif.DecodeConfig(io.TeeReader(r, &head))
	if err != nil {
		return nil, err
	}
	frame, err := gif.Decode(io.MultiReader(&head, r))
	whole := image.Rect(0, 0, config.Width, config.Height)
	if err != nil || frame.Bounds() == whole {
		return frame, err
	}
	canvas := image.NewNRGBA(whole)
	draw.Draw(canvas, frame.Bounds(), frame, frame.Bounds().Min, draw.Src)
	return canvas, nil
}
