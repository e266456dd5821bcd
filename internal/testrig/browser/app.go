package browser

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"tidings/internal/testrig"
)

// The methods of this file are for a page that draws itself, and so wait for what they need.

// Resize gives the page a size in CSS pixels.
func (tab *Tab) Resize(width, height int64) {
	tab.t.Helper()
	run(tab, chromedp.EmulateViewport(width, height))
}

// Reload loads the page again.
func (tab *Tab) Reload() {
	tab.t.Helper()
	run(tab, chromedp.Reload())
}

// Until waits for a JavaScript expression to be true. One that throws, as during a reload, is not true yet.
func (tab *Tab) Until(expression string) {
	tab.t.Helper()
	for deadline := time.Now().Add(testrig.Patience); ; time.Sleep(100 * time.Millisecond) {
		holds, err := chromedp.Run(tab.ctx, chromedp.Evaluate[bool]("Boolean("+expression+")"))
		if holds {
			return
		}
		if time.Now().After(deadline) {
			tab.t.Fatalf("gave up waiting until %s (%v). The page reads:\n%s", expression, err, tab.Text())
		}
	}
}

// Sees waits until the page reads each text.
func (tab *Tab) Sees(texts ...string) {
	tab.t.Helper()
	for _, text := range texts {
		tab.Until("document.body.innerText.includes(" + tab.literal(text) + ")")
	}
}

// Click presses the first visible control that is called name, or whose name starts with those words.
func (tab *Tab) Click(name string) {
	tab.t.Helper()
	tab.reach("a, button, summary, input", name)
	centre := run(tab, chromedp.Evaluate[[2]float64](`(({x, y, width, height}) => [x + width / 2, y + height / 2])(document.activeElement.getClientRects()[0])`))
	run(tab, chromedp.MouseClickXY(centre[0], centre[1]))
}

// Type replaces the text of the field that is called name, as pasting would.
func (tab *Tab) Type(name, text string) {
	tab.t.Helper()
	tab.reach("input, textarea", name)
	tab.Until(`(document.activeElement.select(), document.execCommand("insertText", false, ` + tab.literal(text) + `))`)
}

// Enter presses that key.
func (tab *Tab) Enter() {
	tab.t.Helper()
	run(tab, chromedp.KeyEvent("\r"))
}

// reach gives a control the focus, so it fails for one that has no name or that a keyboard cannot reach.
func (tab *Tab) reach(selector, name string) {
	tab.t.Helper()
	tab.Until(fmt.Sprintf(`[...document.querySelectorAll(%s)].some((control) => {
		const name = (control.ariaLabel ?? (control.labels?.[0] ?? control).innerText).trim().replace(/\s+/g, " ");
		if (!(name + " ").startsWith(%s) || !control.checkVisibility()) return false;
		control.focus();
		return document.activeElement === control;
	})`, tab.literal(selector), tab.literal(name+" ")))
}

// Choose gives a file to the page's file input.
func (tab *Tab) Choose(name string, content []byte) {
	tab.t.Helper()
	path := filepath.Join(tab.t.TempDir(), name)
	require.NoError(tab.t, os.WriteFile(path, content, 0o600))
	run(tab, chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{path}))
}

// Complaints returns a function that lists the errors in the console since this call: exceptions, breaches
// of the content security policy, and, unless the test causes those, failed requests.
func (tab *Tab) Complaints(requestsMayFail bool) func() []string {
	var mu sync.Mutex
	var complaints []string
	messages := chromedp.Console(tab.ctx)
	go func() {
		for m, err := range messages {
			if err != nil {
				return
			}
			if m.IsException() || m.Type == chromedp.ConsoleError && (m.Source != "network" || !requestsMayFail) {
				mu.Lock()
				complaints = append(complaints, m.Text+" at "+m.URL)
				mu.Unlock()
			}
		}
	}()
	return func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(complaints)
	}
}

func (tab *Tab) literal(text string) string {
	encoded, err := json.Marshal(text)
	require.NoError(tab.t, err)
	return string(encoded)
}
