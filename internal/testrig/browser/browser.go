// Package browser owns a real Chromium for tests of pages.
package browser

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"tidings/internal/testrig"
)

// Tab is a page of a browser with a profile of its own, at a phone's size.
type Tab struct {
	t     testing.TB
	ctx   context.Context
	shots int
}

// Start returns a Tab that closes with the test, or skips the test if there is no Chromium.
func Start(t testing.TB) *Tab {
	t.Helper()
	path, err := exec.LookPath("chromium")
	testrig.Need(t, err == nil, "install Chromium, so that chromium is on the PATH")
	ctx, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.WSURLReadTimeout(testrig.Patience),
		// It talks to nothing but the test's own servers.
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("no-proxy-server", true), chromedp.Flag("disable-gpu", true),
	)...)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	require.NoError(t, chromedp.Do(ctx, chromedp.EmulateViewport(400, 640)))
	return &Tab{t: t, ctx: ctx}
}

// Open goes to a URL.
func (tab *Tab) Open(url string) {
	tab.t.Helper()
	tab.navigate(chromedp.Navigate(url))
}

// Fill types into the input that has a label.
func (tab *Tab) Fill(label, text string) {
	tab.t.Helper()
	run(tab, chromedp.SendKeys(fmt.Sprintf(`//input[@id = //label[. = %q]/@for]`, label), text))
}

// Press clicks the button or the link that has a text, and waits for the next page.
func (tab *Tab) Press(text string) {
	tab.t.Helper()
	tab.navigate(chromedp.Click(fmt.Sprintf(`//*[self::button or self::a][. = %q]`, text)))
}

// Text returns what the page reads.
func (tab *Tab) Text() string {
	tab.t.Helper()
	return tab.Evaluate("document.body.innerText")
}

// Evaluate returns the value of a JavaScript expression that gives a string.
func (tab *Tab) Evaluate(expression string) string {
	tab.t.Helper()
	return run(tab, chromedp.Evaluate[string](expression))
}

// navigate also saves a picture of the page, if TIDINGS_SCREENSHOTS names a folder.
func (tab *Tab) navigate(step chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.ctx, testrig.Patience)
	defer cancel()
	_, err := chromedp.RunResponse(ctx, step)
	require.NoError(tab.t, err)
	if folder := os.Getenv("TIDINGS_SCREENSHOTS"); folder != "" {
		tab.shots++
		path := filepath.Join(folder, fmt.Sprintf("%02d.png", tab.shots))
		require.NoError(tab.t, os.WriteFile(path, run(tab, chromedp.CaptureScreenshot()), 0o600)) //nolint:gosec // The developer names the folder.
	}
}

func run[T any](tab *Tab, action chromedp.Action[T]) T {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.ctx, testrig.Patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	require.NoError(tab.t, err)
	return result
}
