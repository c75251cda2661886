// Package example uses the notes app as `make demo` serves it.
package example

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"kvwasm/tests/harness"
)

func startDemo(t *testing.T) string {
	t.Setenv("PORT", "0")
	return harness.StartNode(t, harness.Path(), "scripts/demo.js").URL
}

func TestNotes(t *testing.T) {
	harness.OnEachEngine(t, func(t *testing.T, engine harness.Engine) {
		page := engine.Open(t, startDemo(t)) // Each gets a cloud of its own.
		useNotes(t, page)
		if tab, ok := page.(*harness.Tab); ok {
			screenshots(t, tab)
		}
	})
}

// useNotes goes through the whole app, on any engine.
func useNotes(t *testing.T, page harness.Page) {
	app := notesApp{t, page}
	app.waitForStart()
	const markup = `<b>Bold?</b> No: "text" & more ✓`
	for _, note := range []string{"Oldest", "Call the bakery", "Oat milk, lemons, rye flour", markup, "Delete me"} {
		app.save(note)
	}
	app.attachPhoto()
	app.save("The ridge at dusk")
	app.typeText("Half a thought")

	// Everything is still there after a reload, five notes to a page.
	app.reload()
	assert.Equal(t, "Half a thought", app.draft())
	assert.Equal(t, []string{"The ridge at dusk", "Delete me", markup, "Oat milk, lemons, rye flour", "Call the bakery"}, app.texts("#notes p"))
	harness.WaitFor(t, page, `document.querySelector("#notes img").naturalWidth === 720`)
	app.click("#more")
	app.waitForText("#notes li:nth-child(6) p", "Oldest")
	assert.True(t, harness.Eval[bool](t, page, `document.querySelector("#more").hidden`))

	app.click("#notes li:nth-child(2) .delete")
	app.waitForText("#notes li:nth-child(2) p", markup)
	app.click("#notes li:nth-child(3) .share")
	app.waitForText("#shared p", "Oat milk, lemons, rye flour")
	app.click("#backup")
	app.waitForText("#status", "Backed up the text of 5 notes.")
	assert.Subset(t, app.texts("#requests li"), []string{
		"GET /api/notes" + "device",
		"POST /api/shared" + "cloud",
		"PUT /api/backup" + "cloud",
	})

	// The draft expires an hour after it was last typed.
	harness.Eval[any](t, page, `(Date.now = ((now) => () => now + 3601e3)(Date.now()))`)
	assert.Empty(t, harness.Eval[string](t, page, `(await fetch("/api/draft")).text()`))
	app.reload()
	assert.Empty(t, app.draft())
	assert.NotContains(t, app.texts("#notes p"), "Delete me")

	// The notes outlive a wipe of the WebView, once the copy has them.
	notes := app.texts("#notes p")
	app.openStorage()
	harness.Eval[any](t, page, `await document.querySelector("kv-inspector").kv.flush(), localStorage.clear()`)
	app.reload()
	assert.Equal(t, notes, app.texts("#notes p"))
}

func (app notesApp) openStorage() {
	app.click("#storage summary")
	harness.WaitFor(app.t, app.page, `document.querySelector("kv-inspector").shadowRoot.querySelector("#keys li")`)
}

type notesApp struct {
	t    *testing.T
	page harness.Page
}

// waitForStart waits for the last request of the start-up, which is the one to the cloud.
func (app notesApp) waitForStart() {
	app.waitForText("#last-request", "GET /api/shared"+"cloud")
}

func (app notesApp) reload() {
	app.page.Reload(app.t)
	app.waitForStart()
}

func (app notesApp) typeText(text string) {
	harness.Eval[any](app.t, app.page, fmt.Sprintf(
		`Object.assign(document.querySelector("#text"), { value: %q }).dispatchEvent(new Event("input"))`, text))
	app.waitForText("#last-request", "PUT /api/draft"+"device")
}

func (app notesApp) attachPhoto() {
	harness.Eval[any](app.t, app.page, `(async () => {
		const canvas = Object.assign(document.createElement("canvas"), { width: 720, height: 300 });
		const pen = canvas.getContext("2d");
		for (const [i, colour] of ["#f6c58e", "#e08a5c", "#9a5264", "#463357"].entries()) {
			pen.fillStyle = colour;
			pen.beginPath();
			pen.ellipse(i % 2 ? 120 : 560, 130 + 70 * i, 760 - 70 * i, i ? 130 : 400, 0, 0, 7);
			pen.fill();
		}
		const picked = new DataTransfer();
		picked.items.add(new File([await new Promise((done) => canvas.toBlob(done))], "ridge.png", { type: "image/png" }));
		document.querySelector("#photo").files = picked.files;
	})()`)
}

func (app notesApp) save(text string) {
	app.typeText(text)
	app.click("#save")
	app.waitForText("#notes p", text)
	harness.WaitFor(app.t, app.page, `!document.querySelector("#save").disabled`)
}

func (app notesApp) click(selector string) {
	harness.Eval[any](app.t, app.page, fmt.Sprintf(`document.querySelector(%q).click()`, selector))
}

func (app notesApp) waitForText(selector, text string) {
	harness.WaitFor(app.t, app.page, fmt.Sprintf(`document.querySelector(%q)?.textContent === %q`, selector, text))
}

func (app notesApp) texts(selector string) []string {
	return harness.Eval[[]string](app.t, app.page,
		fmt.Sprintf(`[...document.querySelectorAll(%q)].map((element) => element.textContent)`, selector))
}

func (app notesApp) draft() string {
	return harness.Eval[string](app.t, app.page, `document.querySelector("#text").value`)
}

// screenshots shows the app in both colour schemes, and checks that it fits a phone.
func screenshots(t *testing.T, tab *harness.Tab) {
	tab.Do(t, chromedp.EmulateViewport(390, 844, chromedp.EmulateScale(2)))
	for _, scheme := range []string{"light", "dark"} {
		tab.ColourScheme(t, scheme)
		assert.True(t, harness.Eval[bool](t, tab, `document.documentElement.scrollWidth <= innerWidth`))
		tab.Screenshot(t, "notes-"+scheme)
		harness.Eval[any](t, tab, `document.querySelector("details").open = true, scrollTo(0, 1e4)`)
		tab.Screenshot(t, "requests-"+scheme)
		notesApp{t, tab}.openStorage()
		tab.Screenshot(t, "storage-"+scheme)
		harness.Eval[any](t, tab, `document.querySelector("#storage").open = false, scrollTo(0, 0)`)
	}
}
