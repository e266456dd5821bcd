package device_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/device"
	"tidings/internal/fault"
)

func headers(pairs ...string) http.Header {
	h := http.Header{}
	for i := 0; i+1 < len(pairs); i += 2 {
		h.Add(pairs[i], pairs[i+1])
	}
	return h
}

func phone() device.Device {
	return device.Device{
		ViewportWidth: new(360), PixelRatio: new(2.5), MemoryGB: new(0.5), Network: new(device.Slow2G), SaveData: new(true),
		Formats: []device.Format{device.WebP, device.JPEG},
	}
}

func TestHintsAreReadAsClientsSpellThem(t *testing.T) {
	assert.Equal(t, phone(), device.FromHeaders(headers(
		"Sec-CH-Viewport-Width", "359.5", "Sec-CH-DPR", "2.50", "Sec-CH-Device-Memory", "0.5", "ECT", `"Slow-2G"`,
		"Downlink", "10", "Save-Data", "ON", "Tidings-Formats", "image/webp, jxl", "Tidings-Formats", "JPG;webp")))
	assert.Equal(t, new(device.Net3G), device.FromHeaders(headers("Downlink", "0.4")).Network)
}

func TestSenselessHintsAreIgnored(t *testing.T) {
	assert.Zero(t, device.FromHeaders(headers(
		"Sec-CH-Viewport-Width", "-5", "Sec-CH-DPR", "NaN", "Sec-CH-Device-Memory", "Inf", "ECT", "6g", "Save-Data", "maybe")))
}

func TestHeadersCarryADeviceToARemoteSubgraph(t *testing.T) {
	h := http.Header{}
	phone().SetHeaders(h)
	assert.Equal(t, phone(), device.FromHeaders(h))
}

func TestConnectionParameters(t *testing.T) {
	d, err := device.FromInit([]byte(`{"authorization": "Bearer x", "device": {"viewportWidth": 360, "pixelRatio": 2.5,
		"memoryGb": 0.5, "network": "slow-2g", "saveData": true, "formats": ["webp", "JPEG"]}}`))
	require.NoError(t, err)
	assert.Equal(t, phone(), d)

	_, err = device.FromInit([]byte(`{"device": {"viewportWidth": 0}}`))
	assert.Equal(t, "viewportWidth", fault.Public(err).Field)
	_, err = device.FromInit([]byte(`{"device": "phone"}`))
	assert.Equal(t, "device", fault.Public(err).Field)
}

func TestTheNearerSourceWinsFieldByField(t *testing.T) {
	want := phone()
	want.SaveData, want.ViewportWidth = new(false), new(1200)
	assert.Equal(t, want, device.Device{SaveData: new(false), ViewportWidth: new(1200)}.Over(phone()))
}
