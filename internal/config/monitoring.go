package config

import (
	"errors"
	"log/slog"
	"net/url"
)

// Logs is the settings of what a process writes to standard error.
type Logs struct {
	LogLevel  slog.Level `default:"info" help:"Least level to log: debug, which has a line for each request, info, warn or error."`
	LogFormat string     `default:"text" enum:"text,json" help:"Form of the log's lines: ${enum}."`
}

// Monitoring is the settings of metrics, profiles and traces.
type Monitoring struct {
	AdminListen   string  `placeholder:"ADDR" help:"Address on which to serve /metrics and /debug/pprof/, with no login, such as 127.0.0.1:7481 (default: none)."`
	TraceEndpoint string  `placeholder:"URL" help:"OTLP/HTTP collector to send traces to, such as http://127.0.0.1:4318 (default: no tracing)."`
	TraceSample   float64 `default:"0.1" placeholder:"SHARE" help:"Share of requests to trace, from 0 to 1 (default: ${default})."`
}

func (m Monitoring) check() error {
	if !(m.TraceSample >= 0 && m.TraceSample <= 1) { // So NaN is refused too.
		return errors.New("--trace-sample must be from 0 to 1: 0.1 traces one request in ten")
	}
	if m.TraceEndpoint == "" {
		return nil
	}
	if u, err := url.Parse(m.TraceEndpoint); err == nil && (u.User != nil || u.RawQuery != "") {
		return errors.New("--trace-endpoint takes no login or query: put credentials in OTEL_EXPORTER_OTLP_HEADERS")
	}
	return CheckURL("trace-endpoint", m.TraceEndpoint)
}
