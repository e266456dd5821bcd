package sqlitedb

// Matching returns what follows FROM to select the rows of a table whose column is in a JSON array, which is the
// next argument. A value that is there twice gives its rows twice. IN would first build an index of the array.
func Matching(table, column string) string {
	return "(SELECT value FROM json_each(?)) CROSS JOIN " + table + " ON " + column + " = value"
}
