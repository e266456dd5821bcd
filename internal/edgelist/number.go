package edgelist

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

func digits(cell string) bool { return cell != "" && strings.Trim(cell, "0123456789") == "" }

// numeric reports whether a cell is one number in anyone's notation, such as -7, 1,5 or 1 234.
func numeric(cell string) bool {
	for i, group := range strings.Fields(strings.TrimLeft(cell, "+-")) {
		if !digits(group[:1]) || strings.Trim(group, "0123456789.,'’eE+") != "" || i > 0 && len(group) != 3 {
			return false
		}
	}
	return cell != "" && digits(cell[len(cell)-1:])
}

// node reads a node's number. Spreadsheets write 7 as 007 or 7.0, but 7.000 may be seven thousand.
func node(cell string) (uint64, error) {
	whole, fraction, _ := strings.Cut(expand(strings.Replace(cell, ",", ".", 1)), ".")
	number, err := strconv.ParseUint(whole, 10, 64)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, fmt.Errorf("%.40q is too large for a node number", cell)
	case err == nil && len(fraction) == 3 && digits(fraction):
		return 0, fmt.Errorf("%q is ambiguous: write node numbers without decimals or thousands separators", cell)
	case err != nil || strings.Trim(fraction, "0") != "":
		return 0, fmt.Errorf("%.40q is not a node number: write a whole number from 0 up, in digits only", cell)
	}
	return number, nil
}

// expand writes out a whole number that has an exponent, as NumPy's 7.000e+00 and R's 1e+05 do. It
// leaves alone one that may have been rounded, such as a spreadsheet's 1.2E+11.
func expand(cell string) string {
	const roundedFrom = 11
	mantissa, power, _ := strings.Cut(strings.ToLower(cell), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	shift, err := strconv.Atoi(power)
	switch {
	case err != nil || shift < 0 || whole == "":
		return cell
	case fraction == "" && shift < roundedFrom:
		return whole + strings.Repeat("0", shift)
	case shift <= len(fraction) && strings.Trim(fraction[shift:], "0") == "":
		return whole + fraction[:shift]
	default:
		return cell
	}
}
