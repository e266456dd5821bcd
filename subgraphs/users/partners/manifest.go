package partners

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

const apolloFormat = "apollo-persisted-query-manifest"

var errNoManifest = errors.New("a manifest is a JSON object: either Apollo's, with the format " + apolloFormat + ", or Relay's, of ids and their texts")

// ParseManifest returns the documents of an Apollo or a Relay manifest, in its order. Publish checks them.
func ParseManifest(content string) ([]Document, error) {
	if strings.TrimSpace(content) == "" {
		return nil, errors.New("the manifest is empty")
	}
	var raw json.RawMessage
	if err := json.Unmarshal([]byte(content), &raw); err != nil {
		return nil, locate([]byte(content), err)
	}
	switch manifest := gjson.ParseBytes(raw); {
	case !manifest.IsObject():
		return nil, errNoManifest
	case member(manifest, "format").Exists() || member(manifest, "operations").IsArray():
		return apollo(manifest)
	default:
		return relay(manifest)
	}
}

func locate(content []byte, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d is not valid JSON: %w", 1+bytes.Count(content[:max(0, syntax.Offset-1)], []byte("\n")), err)
	}
	return err
}

// member ignores letter case, as encoding/json does.
func member(object gjson.Result, name string) (found gjson.Result) {
	for key, value := range object.ForEach {
		if strings.EqualFold(strings.TrimSpace(key.Str), name) {
			found = value
		}
	}
	return found
}

// apollo takes an operation's name and type from its text, and not from what the manifest says of it.
func apollo(manifest gjson.Result) ([]Document, error) {
	operations := member(manifest, "operations")
	switch format, version := member(manifest, "format"), member(manifest, "version"); {
	case !strings.EqualFold(strings.TrimSpace(format.Str), apolloFormat):
		return nil, fmt.Errorf("its format is %q, and %w", format.String(), errNoManifest)
	case strings.TrimSpace(version.String()) != "1" && version.Num != 1:
		return nil, fmt.Errorf("the manifest's version is %q, and this release reads version 1", version.String())
	case !operations.IsArray():
		return nil, errors.New("the manifest needs a list called operations")
	}
	var documents []Document
	for i, operation := range operations.Array() {
		id, body := member(operation, "id"), member(operation, "body")
		if id.Type != gjson.String || body.Type != gjson.String {
			return nil, fmt.Errorf("operation %d (%q) needs an id and a body, both strings", i+1, member(operation, "name").Str)
		}
		documents = append(documents, Document{ID: id.Str, Name: member(operation, "name").Str, Text: body.Str})
	}
	return documents, nil
}

// relay keeps an id that appears twice, where a map would hide one of its texts.
func relay(manifest gjson.Result) ([]Document, error) {
	var documents []Document
	for id, text := range manifest.ForEach {
		if text.Type != gjson.String {
			return nil, fmt.Errorf("the value of %q is not an operation's text, and %w", id.Str, errNoManifest)
		}
		documents = append(documents, Document{ID: id.Str, Text: text.Str})
	}
	return documents, nil
}
