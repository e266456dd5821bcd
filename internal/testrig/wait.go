package testrig

import (
	"testing"
	"time"
)

// Until waits for a condition, which runs in the test's own goroutine and so may use a Client.
func Until(t testing.TB, what string, holds func() bool) {
	t.Helper()
	deadline := time.Now().Add(Patience)
	for pause := time.Millisecond; !holds(); pause = min(2*pause, 200*time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until", what)
		}
		time.Sleep(pause)
	}
}
