package device

import (
	"cmp"
	"encoding/json"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"tidings/internal/fault"
)

// AcceptCH asks browsers for the hints that FromHeaders reads.
const AcceptCH = "Sec-CH-Viewport-Width, Sec-CH-DPR, Sec-CH-Device-Memory, ECT, Downlink, Save-Data"

// FromHeaders reads Client Hints and Tidings-Formats. They are only hints, so one that makes no
// sense is ignored.
func FromHeaders(h http.Header) Device {
	d := Device{
		PixelRatio: number(h, "Sec-CH-DPR", maxPixelRatio),
		MemoryGB:   number(h, "Sec-CH-Device-Memory", maxMemoryGB),
		Network:    cmp.Or(effectiveType(h), downlinkType(h)),
		Formats:    formats(h),
	}
	if width := number(h, "Sec-CH-Viewport-Width", maxViewportWidth); width != nil {
		d.ViewportWidth = new(int(math.Ceil(*width)))
	}
	if saving := word(h, "Save-Data"); saving == "on" || saving == "off" {
		d.SaveData = new(saving == "on")
	}
	return d
}

// word returns a header's value without quotes, parameters or capitals.
func word(h http.Header, name string) string {
	value, _, _ := strings.Cut(h.Get(name), ";")
	return strings.ToLower(strings.Trim(value, `" `))
}

func number(h http.Header, name string, most float64) *float64 {
	value, err := strconv.ParseFloat(word(h, name), 64)
	if err != nil || !within(&value, most) {
		return nil
	}
	return &value
}

func effectiveType(h http.Header) *Network {
	for _, network := range []Network{Slow2G, Net2G, Net3G, Net4G} {
		if word(h, "ECT") == network.hint() {
			return &network
		}
	}
	return nil
}

func (n Network) hint() string {
	return strings.ReplaceAll(strings.TrimPrefix(strings.ToLower(string(n)), "net_"), "_", "-")
}

// downlinkType applies the bandwidth bounds of the Network Information API's connection types.
func downlinkType(h http.Header) *Network {
	switch megabits := number(h, "Downlink", math.MaxFloat64); {
	case megabits == nil:
		return nil
	case *megabits <= 0.05:
		return new(Slow2G)
	case *megabits <= 0.07:
		return new(Net2G)
	case *megabits <= 0.7:
		return new(Net3G)
	default:
		return new(Net4G)
	}
}

func formats(h http.Header) (declared []Format) {
	list := strings.ToUpper(strings.Join(h.Values("Tidings-Formats"), ","))
	for name := range strings.FieldsFuncSeq(list, func(r rune) bool { return strings.ContainsRune(",; \t\"", r) }) {
		format := Format(strings.TrimPrefix(name, "IMAGE/"))
		if format == "JPG" {
			format = JPEG
		}
		if format.known() && !slices.Contains(declared, format) {
			declared = append(declared, format)
		}
	}
	return declared
}

// SetHeaders writes the hints from which FromHeaders reads d back.
func (d Device) SetHeaders(h http.Header) {
	if d.ViewportWidth != nil {
		h.Set("Sec-CH-Viewport-Width", strconv.Itoa(*d.ViewportWidth))
	}
	if d.PixelRatio != nil {
		h.Set("Sec-CH-DPR", strconv.FormatFloat(*d.PixelRatio, 'f', -1, 64))
	}
	if d.MemoryGB != nil {
		h.Set("Sec-CH-Device-Memory", strconv.FormatFloat(*d.MemoryGB, 'f', -1, 64))
	}
	if d.Network != nil {
		h.Set("ECT", d.Network.hint())
	}
	if d.SaveData != nil {
		h.Set("Save-Data", map[bool]string{true: "on", false: "off"}[*d.SaveData])
	}
	for _, format := range d.Formats {
		h.Add("Tidings-Formats", strings.ToLower(string(format)))
	}
}

// FromInit reads the device member of a connection_init payload, which is a DeviceInput.
func FromInit(payload json.RawMessage) (Device, error) {
	var init struct {
		Device Device `json:"device"`
	}
	if len(payload) > 0 && json.Unmarshal(payload, &init) != nil {
		return Device{}, fault.Invalid("device", "device in the connection parameters must be a DeviceInput")
	}
	d := init.Device
	// These do not pass through GraphQL's enum check, so take them as people write them.
	for i, format := range d.Formats {
		d.Formats[i] = Format(strings.ToUpper(string(format)))
	}
	if d.Network != nil {
		d.Network = cmp.Or(effectiveType(http.Header{"Ect": {string(*d.Network)}}), new(Network(strings.ToUpper(string(*d.Network)))))
	}
	return d, d.Validate()
}
