package backup

import (
	"archive/tar"
	"bytes"
	"context"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/backup/backuptest"
	"tidings/internal/contract"
	"tidings/internal/secrets"
)

type file = backuptest.File

func quiet(string, int) func(int) { return func(int) {} }

func verify(packed []byte) (*Archive, error) {
	return Verify(context.Background(), bytes.NewReader(packed), quiet)
}

func sealed(t *testing.T, files []file) []byte {
	return backuptest.Pack(t, backuptest.WithManifest(files))
}

// fieldNames returns the JSON names in a record, but for those of an event, which has a format of its own.
func fieldNames(of reflect.Type) (names []string) {
	switch {
	case of.Kind() == reflect.Pointer || of.Kind() == reflect.Slice:
		return fieldNames(of.Elem())
	case of.Kind() != reflect.Struct || of.PkgPath() == "time" || of.Name() == "Event":
		return nil
	}
	for field := range of.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); !field.Anonymous {
			names = append(names, name)
		}
		names = append(names, fieldNames(field.Type)...)
	}
	return names
}

func TestTheSampleAndTheManualHaveEveryKindAndTheSampleEveryField(t *testing.T) {
	manual, sample := string(contract.Must(os.ReadFile("../../docs/backup.md"))(t)), backuptest.Sample()
	for _, table := range catalog(nil) {
		assert.Contains(t, manual, "`"+table.name()+"`")
		at := slices.IndexFunc(sample, func(f file) bool { return strings.HasPrefix(f.Name, recordsFolder+table.name()+"/") })
		require.NotEqual(t, -1, at, table.name())
		for _, name := range fieldNames(reflect.ValueOf(table).FieldByName("Load").Type().In(1)) {
			assert.Contains(t, sample[at].Content, `"`+name+`":`, table.name())
		}
	}
	archive := contract.Must(verify(sealed(t, sample)))(t)
	assert.Len(t, backuptest.Contents(t, sample), archive.Records()+archive.Blobs())
	assert.Equal(t, 2, archive.Blobs())
}

func TestACutOrAFlippedBitIsNoticed(t *testing.T) {
	packed := sealed(t, backuptest.Sample())
	whole := contract.Must(verify(packed))(t)
	const gzipHeader = 10
	for at := len(packed) - 1; at >= gzipHeader; at -= 1 + min(len(packed)-at, 200)/8 {
		_, err := verify(packed[:at])
		require.ErrorContains(t, err, "cut short", "at byte %d", at)

		flipped := bytes.Clone(packed)
		flipped[at] ^= 1 << (at % 8)
		// A few bits, such as those that pad a block, say nothing.
		if archive, err := verify(flipped); err == nil {
			require.Equal(t, whole.Manifest, archive.Manifest, "at byte %d", at)
		} else {
			require.Regexp(t, "damaged|not a backup", err.Error(), "at byte %d", at)
		}
	}
}

func TestWhatIsNotAWholeBackupIsRefusedByName(t *testing.T) {
	sample := backuptest.Sample()
	whole := backuptest.WithManifest(sample)
	adding := func(f file) []byte { return sealed(t, append(slices.Clone(sample), f)) }
	edited := func(files []file, old, text string) []file {
		return Map(files, func(f file) file { return file{Name: f.Name, Content: strings.Replace(f.Content, old, text, 1)} })
	}
	for name, c := range map[string]struct {
		archive []byte
		want    string
	}{
		"empty":            {nil, "not a backup"},
		"text":             {[]byte("SQLite format 3\x00"), "not a backup"},
		"another tar":      {backuptest.Pack(t, []file{{Name: "users.db"}}), "not a backup"},
		"a later format":   {sealed(t, []file{{Name: headerFile, Content: `{"createdAt": 5, "format": 2}`}}), "has format 2, and this release reads formats up to 1"},
		"an edited record": {backuptest.Pack(t, edited(whole, "A reply", "A retort")), `"records/posts" does not match`},
		"an edited blob":   {backuptest.Pack(t, edited(whole, "a video", "a photo")), `"blobs" does not match`},
		"an edited header": {backuptest.Pack(t, edited(whole, "2025-03", "2025-04")), `"tidings-backup.json" does not match`},
		"a lost file":      {backuptest.Pack(t, slices.Delete(slices.Clone(whole), 1, 2)), `"records/users-outbox" does not match`},
		"no manifest":      {backuptest.Pack(t, sample), "no manifest"},
		"a late file":      {backuptest.Pack(t, append(slices.Clone(whole), file{Name: "blobs/late"})), "follows its manifest"},
		"an unknown field": {sealed(t, edited(sample, `"bio"`, `"motto"`)), `unknown field "motto"`},
		"a wrong value":    {sealed(t, edited(sample, "[0,2]", "[0,32]")), "no poll has an option 32"},
		"an unknown kind":  {sealed(t, []file{sample[0], {Name: "records/polls/000001.jsonl"}}), "no place"},
		"kinds misordered": {sealed(t, []file{sample[0], sample[2], sample[1]}), "no place"},
		"a link":           {adding(file{Name: "blobs/link", Type: tar.TypeSymlink}), "no place"},
	} {
		_, err := verify(c.archive)
		assert.ErrorContains(t, err, c.want, name)
	}
	for _, path := range []string{"../outside", "/outside", "blobs/../secrets.json", "blobs//outside", `blobs/..\outside`, "blobs/.incoming/a", "blobs/a\nb", "blobs/" + markerKey, "secrets.json"} {
		_, err := verify(adding(file{Name: path}))
		assert.ErrorContains(t, err, "no place", path)
	}
}

func TestOnlyTheSecretsThatTheValuesNeedAreAskedFor(t *testing.T) {
	first := secrets.New()
	second := first.Rotate(time.Now())
	under := func(key string) *Archive {
		var packed bytes.Buffer
		w := contract.Must(NewWriter(&packed, time.Now(), Fingerprint(second), quiet))(t)
		require.NoError(t, w.Records(t.Context(), holding(Accounts, &[]Account{{Email: "sealed:1:" + key + ":a"}})))
		contract.Must(w.Close())(t)
		return contract.Must(verify(packed.Bytes()))(t)
	}
	assert.NoError(t, under("1").Needs(second))
	assert.NoError(t, under("1").Needs(second.Retire()))
	assert.NoError(t, under("0").Needs(first))
	assert.ErrorContains(t, under("0").Needs(second.Retire()), "lack its data key 0")
	assert.ErrorContains(t, under("1").Needs(first), "lack its data key 1")
	assert.ErrorContains(t, under("1").Needs(first.Rotate(time.Now())), "lack its data key 1")
	assert.ErrorContains(t, under("0").Needs(secrets.New()), "another site's")
}

func TestAnEndBeyondTheCalendarIsNever(t *testing.T) {
	var end End
	require.NoError(t, end.UnmarshalJSON(contract.Must(End(time.Date(10000, 1, 1, 9, 0, 0, 0, time.UTC).UnixMilli()).MarshalJSON())(t)))
	assert.EqualValues(t, math.MaxInt64, end)
}
