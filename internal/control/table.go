package control

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"text/tabwriter"
)

// Table prints rows, which are structs with a JSON name for each field, in columns or as a JSON array.
func Table[Row any](rows []Row, listing Listing) (string, error) {
	if listing.JSON {
		return JSON(append([]Row{}, rows...))
	}
	var out strings.Builder
	columns := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	var cells []string
	for field := range reflect.TypeFor[Row]().Fields() {
		cells = append(cells, strings.ToUpper(field.Tag.Get("json")))
	}
	_, _ = fmt.Fprint(columns, strings.Join(cells, "\t"))
	for _, row := range rows {
		for i := range cells {
			cells[i] = fmt.Sprint(reflect.ValueOf(row).Field(i))
		}
		_, _ = fmt.Fprint(columns, "\n", strings.Join(cells, "\t"))
	}
	err := columns.Flush()
	return out.String(), err
}

// JSON returns a summary that is for programs to read.
func JSON[T any](value T) (string, error) {
	encoded, err := json.MarshalIndent(value, "", "  ")
	return string(encoded), err
}
