// Package e2e owns the scenarios that use a whole site through its public API and its command line.
package e2e
