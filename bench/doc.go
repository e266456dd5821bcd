// Package bench owns the benchmarks. Each compares two ways of doing one thing within a single run,
// checks the answers that it times, and reports the ratio.
package bench
