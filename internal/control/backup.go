package control

import (
	"encoding/json"
	"io"
)

// Backup writes an archive of the site. A server sends it down the socket, since it may not be able to
// reach the command's files.
type Backup struct {
	Output io.Writer `json:"-"`
}

// dataReplies sends what is written to it as replies.
type dataReplies struct{ replies *json.Encoder }

func (d dataReplies) Write(data []byte) (int, error) {
	if len(data) == 0 {
		return 0, nil // An empty reply is an outcome.
	}
	if err := d.replies.Encode(reply{Data: data}); err != nil {
		return 0, err
	}
	return len(data), nil
}
