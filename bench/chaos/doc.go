// Package chaos holds the fault runs: seeded clients use a site while its processes, servers and disk fail, and
// package history judges what they saw. docs/faults.md describes them.
package chaos
