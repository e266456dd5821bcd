package app

import (
	"encoding/json"
	"log/slog"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tidwall/gjson"

	"tidings/gateway"
	"tidings/internal/auth"
	"tidings/internal/config"
	"tidings/internal/contract"
	"tidings/internal/device"
	"tidings/internal/subgraph"
)

func TestAStreamIsFrugalAsItsConnectionAndThenItsSessionSay(t *testing.T) {
	ctx, cfg := t.Context(), contract.Must(config.Parse("--data", t.TempDir()))(t)
	a := contract.Must(Open(ctx, cfg, Options{Log: slog.New(slog.DiscardHandler), Now: time.Now}))(t)
	defer func() { assert.NoError(t, a.Close()) }()
	grant := contract.Must(subgraph.New(a.services.schemas()["users"], a.Log).Execute(ctx, gateway.Request{
		Query: `mutation { signUp(input: {handle: "reader", password: "a test password"}) { accessToken } }`,
	}))(t)
	header := http.Header{"Authorization": {"Bearer " + gjson.GetBytes(grant, "data.signUp.accessToken").Str}}
	plain := contract.Must(a.admit(ctx, gateway.Caller{Header: header}))(t)
	declared := contract.Must(a.admit(ctx, gateway.Caller{Header: header, Init: json.RawMessage(`{"device": {"network": "NET_4G"}}`)}))(t)
	assert.False(t, a.frugal(plain))

	require.NoError(t, a.services.users.SetDevice(ctx, auth.From(plain), device.Device{Network: new(device.Net2G)}))

	assert.True(t, a.frugal(plain))
	assert.False(t, a.frugal(declared))
	assert.True(t, a.frugal(contract.Must(a.admit(ctx, gateway.Caller{Header: http.Header{"Save-Data": {"on"}}}))(t)))
}
