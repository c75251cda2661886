// Package example uses the notes app as `make demo` serves it.
package example

import (
	"context"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"kvwasm/tests/harness"
)

const (
	markup      = `<b>Bold?</b> No: "text" & more ✓`
	unreachable = "The cloud cannot be reached. Your own notes still work."
)

// The steps tell one story, each going on from where the last one ended.
func TestNotes(t *testing.T) {
	harness.OnEachEngine(t, func(t *testing.T, engine harness.Engine) {
		page := engine.Open(t, serveDemo(t).URL)
		step := func(name string, use func(notesApp)) {
			if !t.Run(name, func(t *testing.T) { use(notesApp{t, page}) }) {
				t.FailNow()
			}
		}
		step("writing", writeNotes)
		step("starting slowly", startSlowly)
		step("deleting", deleteAndUndo)
		step("sharing", shareNotes)
		step("a failing cloud", loseTheCloud)
		step("a wipe", wipe)
		if tab, ok := page.(*harness.Tab); ok {
			step("on a phone's screen", func(app notesApp) { usePhoneScreen(app, tab) })
		}
	})
}

func writeNotes(app notesApp) {
	app.waitForStart()
	app.sees("#notes .state", "No notes yet. They stay on this device and need no network.")
	app.sees("#shared .state", "Nothing is shared yet.")

	// A file that is refused leaves nothing behind, and can be removed.
	app.run(`chooseFile(new File(["<svg/>"], "drawing.svg", { type: "image/svg+xml" }))`)
	app.typeText("Oldest")
	app.click("#save")
	app.sees("#status", "That file is not a photo.")
	app.click("#remove-photo")
	app.sees("#photo-name", "Add a photo")
	for _, note := range []string{"Oldest", "Call\nthe bakery", "Oat milk, lemons, rye flour", markup, "Delete me"} {
		app.save(note)
	}
	app.sees("#notes .state", "")

	// So does a photo that the store refuses.
	app.run(`chooseFile(new File([new Uint8Array(26 << 20)], "huge.jpg", { type: "image/jpeg" }))`)
	app.typeText("Too large")
	app.click("#save")
	app.waitFor(`$("#status.failed")`)
	assert.Equal(app, "Too large", app.draft())
	assert.Len(app, app.stored("note:"), 5)
	assert.Empty(app, app.stored("photo:"))

	app.run(`chooseFile(await makePhoto(720))`)
	app.save("The ridge at dusk")
	app.typeText("Half a thought")
	app.waitForDraft("Half a thought")
	app.run(`Date.now = ((now) => () => now + 30 * 86400e3)(Date.now())`)
	app.waitForDraft("Half a thought")

	app.reload()
	assert.Equal(app, "Half a thought", app.draft())
	assert.Equal(app, []string{"The ridge at dusk", "Delete me", markup, "Oat milk, lemons, rye flour", "Call\nthe bakery"}, app.texts("#notes li p"))
	app.waitForPhoto("#notes img", 720)
	app.click("#notes .more")
	app.sees("#notes li:nth-child(6) p", "Oldest")
	app.waitFor(`$("#notes .more").hidden`)
}

func startSlowly(app notesApp) {
	app.run(`sessionStorage.slowStart = true`)
	app.page.Reload(app)
	app.sees("#shared .state", "Nothing is shared yet.") // The cloud does not wait for the store.
	app.sees("#notes .state", "Loading…")
	app.typeText("and another")
	app.run(`delete sessionStorage.slowStart, releaseWasm()`)
	app.waitForStart()
	assert.Equal(app, "Half a thought\nand another", app.draft())
	app.waitForDraft("Half a thought\nand another")
}

func deleteAndUndo(app notesApp) {
	before := app.stored("")
	app.click("#notes .delete")
	app.waitFor(`$("#notes .deleted fieldset:enabled")`)
	assert.Len(app, app.stored("note:"), 5)
	assert.Empty(app, app.stored("photo:"))
	app.click("#notes .undo")
	app.waitFor(`!$("#notes .deleted")`)
	app.waitForPhoto("#notes img", 720)
	assert.Equal(app, before, app.stored(""))

	app.click("#notes li:nth-child(2) .delete")
	app.waitFor(`$("#notes .deleted")`)
	app.reload()
	assert.NotContains(app, app.texts("#notes li p"), "Delete me")
}

func shareNotes(app notesApp) {
	app.save("One more")
	for _, nth := range []int{1, 1, 2, 3, 4, 5, 6} { // The first is shared twice.
		app.share(nth)
	}
	assert.Len(app, app.texts("#shared li"), 6)
	assert.Subset(app, app.texts("#requests li"), []string{"GET /api/notes" + "device", "GET /api/shared" + "cloud"})

	notes := app.texts("#notes li p")
	app.reload()
	app.click("#shared .more")
	app.waitFor(`$("#shared li:nth-child(6)") && $("#shared .more").hidden`)
	assert.Equal(app, notes, app.texts("#shared li p"))
	app.waitForPhoto("#shared img", 720)
}

func loseTheCloud(app notesApp) {
	app.run(`sessionStorage.cloud = "offline"`)
	app.reload()
	app.sees("#shared .state", unreachable)
	assert.Len(app, app.texts("#notes li"), 5)

	for fault, status := range map[string]string{"empty503": "503", "page502": "502"} {
		app.run(`sessionStorage.cloud = %q`, fault)
		app.click("#shared .more")
		app.sees("#shared .state", "The server failed with status "+status+". Try again later.")
	}

	app.run(`sessionStorage.cloud = "hanging"`)
	app.click("#notes .share")
	app.sees("#status", "Sharing…")
	app.waitFor(`$("#notes .share").matches(":disabled")`)
	app.run(`skipWaiting()`)
	app.sees("#status", unreachable)

	app.run(`delete sessionStorage.cloud`)
	app.click("#shared .more")
	app.sees("#shared li p", "One more")
}

// The notes outlive a wipe of the WebView, once the files have them.
func wipe(app notesApp) {
	notes := app.texts("#notes li p")
	app.run(`await $("kv-inspector").kv.flush(), localStorage.clear()`)
	app.reload()
	assert.Equal(app, notes, app.texts("#notes li p"))
	app.waitForPhoto("#notes img", 720)
}

func usePhoneScreen(app notesApp, tab *harness.Tab) {
	const statusBar = 47
	tab.Do(app, chromedp.EmulateViewport(390, 844, chromedp.EmulateScale(2)), chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		top := int64(statusBar)
		_, err := chromedp.Call(ctx, emulation.SetSafeAreaInsetsOverride, emulation.SetSafeAreaInsetsOverrideParams{Insets: &emulation.SafeAreaInsets{Top: &top}})
		return err
	}))
	app.run(`scrollTo(0, 300)`)
	assert.Equal(app, "BODY", harness.Eval[string](app, tab, `document.elementFromPoint(195, 40).tagName`), "no card shows under the status bar")
	assert.Empty(app, harness.Eval[[]string](app, tab, `[...document.querySelectorAll("button, label, summary")]
		.filter((target) => target.checkVisibility() && Math.min(target.offsetWidth, target.offsetHeight) < 44).map((target) => target.textContent)`))

	// The second tap of a double tap comes when the first has done its work.
	before := app.stored("note:")
	app.run(`scrollTo(0, 0)`)
	at := harness.Eval[[2]float64](app, tab, `((box) => [box.x + 20, box.y + 20])($("#notes .delete").getBoundingClientRect())`)
	for range 2 {
		tab.Do(app, chromedp.MouseClickXY(at[0], at[1]))
		app.waitFor(`$("#notes .deleted") && !$("#notes fieldset:disabled")`)
	}
	assert.Equal(app, before[1:], app.stored("note:"))
	tab.Screenshot(app, "deleted")

	app.typeText("")
	app.waitForDraft("")
	app.reload()
	app.waitForPhoto("#notes img", 720)
	for _, scheme := range []string{"light", "dark"} {
		tab.ColourScheme(app, scheme)
		app.run(`$("#storage").open = false, scrollTo(0, 0)`)
		assert.True(app, harness.Eval[bool](app, tab, `document.documentElement.scrollWidth <= innerWidth`))
		tab.Screenshot(app, "notes-"+scheme)
		app.run(`$("details").open = true, scrollTo(0, 1e4)`)
		tab.Screenshot(app, "requests-"+scheme)
		app.click("#storage summary")
		app.waitFor(`$("kv-inspector").shadowRoot.querySelector("#keys li")`)
		tab.Screenshot(app, "storage-"+scheme)
	}
}
