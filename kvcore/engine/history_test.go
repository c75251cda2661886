package engine_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"kvwasm/kvcore/engine"
	"kvwasm/kvcore/engine/enginetest"
	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/kverr"
)

var (
	seeds = flag.Int("seeds", 150, "how many random histories to run")
	steps = flag.Int("steps", 150, "how many steps each has")
	tail  = flag.Int("tail", 60, "how many lines of a failed history to print")
)

// Calls from two pages, among every kind of trouble. Each answer is checked against a model.
// A failure prints the history. Run it again with -run 'TestHistories/<seed>$'.
func TestHistories(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			h := newHistory(t, uint64(seed))
			defer h.Discard()
			defer func() {
				if failure := recover(); failure != nil || t.Failed() {
					t.Fatalf("%v\n%s", failure, strings.Join(h.script[max(0, len(h.script)-*tail):], "\n"))
				}
			}()
			for range *steps {
				h.step()
			}
			h.end()
		})
	}
}

type history struct {
	*enginetest.Device
	model
	t      *testing.T
	pages  [2]*rig
	keys   []string
	script []string
	values int

	// What a seed allows. A quarter have no faults, and must see no error at all.
	faults, flips bool
	flipped       map[string]bool
	// strained is when a write last failed for good. The engine may then have given up its fallback for room.
	strained int64
}

func newHistory(t *testing.T, seed uint64) *history {
	h := &history{Device: enginetest.New(seed, enginetest.Small), t: t, faults: seed%4 > 0, flips: seed%4 == 3, flipped: map[string]bool{}}
	for i := range []int{6, 30, 90}[seed%3] {
		h.keys = append(h.keys, fmt.Sprintf("%c%02d", 'a'+i%3, i))
	}
	h.restart(state{})
	h.launch()
	return h
}

func (h *history) launch() {
	for i := range h.pages {
		h.pages[i] = &rig{h.Device, h.t, h.Launch()}
	}
}

func (h *history) say(format string, args ...any) {
	h.script = append(h.script, fmt.Sprintf("%7d ms  ", h.Now)+fmt.Sprintf(format, args...))
}

func pick[T any](h *history, options ...T) T { return options[h.Rand.IntN(len(options))] }

func (h *history) chance(percent int) bool { return h.Rand.IntN(100) < percent }

// page is mostly the first, as a phone has only one.
func (h *history) page() *rig {
	i := h.Rand.IntN(5) / 4
	h.say("page %d:", i)
	return h.pages[i]
}

func (h *history) entry() entry {
	h.values++
	e := entry{value: sized(fmt.Sprint("v", h.values), pick(h, 1, 1, 40, 300, 900, 2500))}
	if h.chance(15) {
		e.expiration = h.Seconds() + pick[int64](h, 100, 400, 86400)
	}
	return e
}

func (h *history) step() {
	h.Files.Now = h.Now
	if h.Fault != nil || h.Files.Room >= 0 {
		h.strained = h.Now + 1
	}
	options := []func(){
		h.calls, h.calls, h.calls, h.calls, h.calls, h.calls, h.calls, h.calls, h.scan, h.scan,
		h.flush, h.flush, h.importing, h.upload, h.wait, h.wait, h.wait, h.hide, h.wipe, h.crowd,
		func() { pick(h, h.clear, h.clearPrefix, h.clearPrefix, h.reopen, h.wrongClock)() }, h.unload,
	}
	if h.faults {
		options = append(options, h.crash, h.crash, h.trouble, h.mend, h.mend)
	}
	if h.flips {
		options = append(options, h.flip)
	}
	pick(h, options...)()
	if errs := h.TakeErrors(); !h.faults {
		require.Empty(h.t, errs)
	}
}

// failed says whether a call failed, which it may only while the files do.
func (h *history) failed(o *outcome) bool {
	if o.err != nil {
		h.say("  failed: %v", o.err)
		require.True(h.t, h.strained > 0 && h.Now-h.strained < 200*second, "there was no reason to fail")
		_, coded := errors.AsType[*kverr.Error](o.err)
		require.True(h.t, coded, "the error has no code")
	}
	return o.err != nil
}

func (h *history) check(key, found string, at int64) {
	if found != damaged || len(h.flipped) == 0 {
		// It may have expired while it was being read.
		require.Contains(h.t, []string{h.now.at(key, at), h.now.at(key, h.Seconds())}, found, key)
	}
}

// run waits for the calls of a step, or now and then crashes in the middle of them.
func (h *history) run(s *step, calls ...*outcome) (ended bool) {
	if s.ended = 1 << 60; h.faults && h.chance(6) {
		for range h.Rand.IntN(30) {
			h.Step(h.Now + 50)
		}
		h.crash()
		return false
	}
	h.Until(func() bool { return !slices.ContainsFunc(calls, func(o *outcome) bool { return !o.ended }) })
	s.ended = h.Now
	return true
}

func (h *history) applied(o *outcome, key string, e entry) {
	if h.failed(o) {
		if old := h.now[key]; e.value == "" && (len(old.value) > h.Sizes.Large || old.uploaded) {
			h.flipped[key] = true // It may have been freed, to make room for its own delete.
		}
		h.doubts[key] = append(slices.Clone(h.doubts[key]), e)
	} else {
		h.now[key] = e
	}
}

// calls makes gets, puts and deletes without waiting in between.
func (h *history) calls() {
	r, s, began := h.page(), h.begin(), h.Seconds()
	var calls []*outcome
	var checks []func(*outcome)
	for range pick(h, 1, 1, 3, 12) {
		key, e := pick(h, h.keys...), h.entry()
		switch h.Rand.IntN(5) {
		case 0, 1:
			h.say("  get %s", key)
			calls, checks = append(calls, r.startGet(key)), append(checks, func(o *outcome) {
				if !h.failed(o) {
					h.check(key, o.value, began)
				}
			})
			continue
		case 2:
			h.say("  delete %s", key)
			e, calls = entry{}, append(calls, r.startWrite(deleteOf(key)))
		default:
			h.say("  put %s %.8s, %d bytes, until %d", key, e.value, len(e.value), e.expiration)
			calls = append(calls, r.startWrite(putOf(key, e.value, e.expiration)))
		}
		s.changes[key], checks = append(s.changes[key], e), append(checks, func(o *outcome) { h.applied(o, key, e) })
	}
	if h.run(s, calls...) {
		for i, o := range calls {
			checks[i](o)
		}
	}
}

func (h *history) upload() {
	r, s, key, e := h.page(), h.begin(), pick(h, h.keys...), h.entry()
	e.uploaded = true
	h.say("  upload %s %.8s", key, e.value)
	u := r.page.Upload()
	added := start(func(done func(error)) { u.Add(len(e.value), strings.NewReader(e.value), done) })
	if s.changes[key] = []entry{e}; h.chance(50) {
		// The other page takes the namespace meanwhile, and has time to sweep.
		r.wait(added)
		r.wait(h.page().startGet(key))
		h.Wait(3 * second)
	}
	if o := start(func(done func(error)) { u.Commit(putOf(key, "", e.expiration), done) }); h.run(s, o) {
		h.applied(o, key, e)
	}
}

func (h *history) importing() {
	r, s, overwrite := h.page(), h.begin(), len(h.flipped) > 0 || h.chance(70)
	var writes []*engine.Write
	final := state{}
	for range pick(h, 1, 5, 60) {
		key, e := pick(h, h.keys...), h.entry()
		if old := h.now[key]; !overwrite && old.expiration != 0 {
			continue // It could expire during the import.
		}
		if writes = append(writes, putOf(key, e.value, e.expiration)); overwrite || h.now[key].value == "" {
			final[key], s.changes[key] = e, []entry{e}
		}
	}
	h.say("  import %v, overwrite %v", slices.Sorted(maps.Keys(final)), overwrite)
	s.whole = true
	if o := r.startImport(overwrite, writes...); h.run(s, o) {
		for _, key := range slices.Sorted(maps.Keys(final)) {
			h.applied(o, key, final[key])
		}
	}
}

func (h *history) scan() {
	r, began := h.page(), h.Seconds()
	h.say("  scan")
	if o := r.wait(r.startScan()); !h.failed(o) {
		want := engine.Usage{}
		for _, key := range h.keys {
			value, found := o.all[key]
			if !found {
				value = map[bool]string{false: missing, true: damaged}[inRange(o.all, key)]
			} else {
				want.Keys, want.ValueBytes = want.Keys+1, want.ValueBytes+len(value)
			}
			h.check(key, value, began)
		}
		if u, err := r.usage(); err == nil && len(h.flipped) == 0 && h.Seconds() == began {
			require.Equal(h.t, [2]int{want.Keys, want.ValueBytes}, [2]int{u.Keys, u.ValueBytes})
		}
	}
}

func (h *history) flushed() {
	h.doubts = map[string][]entry{}
	s := h.begin()
	s.flushed, s.ended = true, h.Now
}

// flush is asked of both pages, as each answers only for its own writes.
func (h *history) flush() {
	h.say("flush")
	a, b := h.pages[0], h.pages[1]
	if !h.failed(a.wait(start(a.page.Flush))) && !h.failed(b.wait(start(b.page.Flush))) {
		h.flushed()
	}
}

func (h *history) clearPrefix() {
	r, s, prefix := h.page(), h.begin(), pick(h, "a", "b0", "c")
	h.say("  clear %s", prefix)
	h.mend()
	for _, key := range h.keys {
		if strings.HasPrefix(key, prefix) {
			s.changes[key] = []entry{{}}
		}
	}
	if o := r.startClearPrefix(prefix); h.run(s, o) {
		require.NoError(h.t, o.err)
		maps.DeleteFunc(h.now, func(key string, _ entry) bool { return strings.HasPrefix(key, prefix) })
		h.flushed()
	}
}

func (h *history) clear() {
	r, s := h.page(), h.begin()
	h.say("  clear")
	for _, key := range h.keys {
		s.changes[key] = []entry{{}}
	}
	s.whole = true
	o := start(r.page.Clear)
	if !h.run(s, o) || h.failed(o) && errors.Is(o.err, kverr.Busy) {
		return
	}
	if h.now = (state{}); o.err != nil {
		// Only the log knows, and only if it had room.
		s.wiped = h.Storage.Quota > 0
		return
	}
	for _, path := range h.Paths() {
		require.Regexp(h.t, `\.(empty|tmp)$`, path)
	}
	if clear(h.flipped); len(r.paths(".empty")) > 0 {
		h.restart(state{})
	}
}

func (h *history) wait() {
	ms := pick[int64](h, 5, 100, 400, 1500, 12*second, 50*second)
	h.say("wait %d ms", ms)
	if h.Wait(ms); ms > second && h.Now-ms-h.strained > 70*second {
		h.flushed() // The engine has done that unasked.
	}
}

func (h *history) hide() {
	r, hidden := h.page(), h.chance(50)
	h.say("  hidden: %v", hidden)
	r.page.SetHidden(hidden)
}

func (h *history) reopen() {
	r := h.page()
	h.say("  close")
	h.mend()
	r.must(start(r.page.Close))
}

// unload ends a page with small writes that it does not wait for. They are all kept.
func (h *history) unload() {
	h.mend()
	h.Storage.Quota = 0
	i := h.Rand.IntN(2)
	closing, other := h.pages[i], h.pages[1-i]
	other.get("a00")
	closing.get("a00")
	if h.flush(); h.chance(50) {
		other.get("a00")
	}
	h.Wait(5) // Each page has heard which is the owner.
	s := h.begin()
	closing.page.Unload(func() {
		for range pick(h, 1, 4) {
			key, e := pick(h, h.keys...), h.entry()
			e.value = e.value[:min(len(e.value), h.Sizes.Log/10)]
			h.say("page %d is unloaded: put %s %.8s, until %d", i, key, e.value, e.expiration)
			closing.startWrite(putOf(key, e.value, e.expiration))
			s.changes[key], h.now[key] = append(s.changes[key], e), e
		}
	})
	other.get("a00") // This may come before they have arrived.
	h.Wait(150)
	other.get("a00")
	s.ended = h.Now
	h.pages[i] = other.other()
	// The page may have been writing a merge's manifest, and each fallback is reported.
	h.Errors = slices.DeleteFunc(h.Errors, func(err error) bool { return strings.Contains(err.Error(), "went back to its state") })
}

func (h *history) wipe() {
	h.say("wipe")
	h.Wait(10) // A page that is taking the namespace reads the log, and a wipe under that is one before it.
	h.Wipe()
	s := h.begin()
	s.wiped, s.ended = true, h.Now
}

func (h *history) crowd() {
	h.Storage.Quota = pick(h, 0, 0, 1, 3000)
	h.say("quota %d", h.Storage.Quota)
}

func (h *history) trouble() {
	if h.strained = h.Now + 1; h.chance(35) {
		h.Files.Room = h.Files.Used() + pick(h, 1, 500, 5000)
		h.say("the disk fills")
		return
	}
	percent := pick(h, 3, 20, 100)
	h.say("%d%% of file calls fail", percent)
	h.Fault = func(call *vfs.Call) error {
		switch {
		case !h.chance(percent):
			return nil
		case call.Op == vfs.List:
			return pick(h, enginetest.ErrIO, enginetest.ErrEmptyListing)
		}
		return pick(h, enginetest.ErrIO, enginetest.ErrIOAfterwards)
	}
}

func (h *history) mend() {
	if h.Fault != nil || h.Files.Room >= 0 {
		h.say("the files are mended")
		h.Fault, h.Files.Room = nil, -1
		h.Wait(100)
		h.strained = h.Now
	}
}

// flip changes one bit of a file that has none changed yet.
func (h *history) flip() {
	if paths := h.Paths(); len(paths) > 0 {
		path := pick(h, paths...)
		if data := h.Files.Files[path].Data; len(data) > 0 && !h.flipped[path] {
			h.say("a bit flips in %s", path)
			data[h.Rand.IntN(len(data))] ^= 1 << h.Rand.IntN(8)
			h.flipped[path] = true
		}
	}
}

// wrongClock is one launch with the date a year ahead.
func (h *history) wrongClock() {
	h.mend()
	h.flush()
	h.say("a launch a year ahead")
	h.Wait(2 * second)
	h.Stop()
	h.Skew = year
	r := &rig{h.Device, h.t, h.Launch()}
	r.put("wrong", "clock").Wait(settled)
	r.delete("wrong").flush().Wait(settled)
	h.Stop()
	h.Skew = 0
	h.launch()
	h.pages[0].flush()
	h.restart(h.now)
	h.Wait(2 * second)
}

func (h *history) crash() {
	strained := h.Fault != nil || h.Files.Room >= 0 || h.strained > 0 && h.Now-h.strained < 100*second
	s := h.begin()
	s.ended = h.Now
	var allowed []step
	switch h.Rand.IntN(4) {
	case 0:
		h.say("the power is cut")
		// A manifest is kept every 10 s, and settles 30 s later.
		allowed = h.since(h.Now - 42*second)
		h.CutPower(pick(h, 10, 50, 100))
		h.Wait(pick[int64](h, 5*second, 60*second))
	case 1:
		h.say("a kill, and a wipe")
		allowed = h.since(h.Now)
		h.Kill()
		h.Wipe()
	default:
		h.say("a kill")
		allowed = h.afterAKill(h.Now)
		h.Kill()
	}
	h.mend()
	h.launch()
	r, found := h.page(), map[string]string{}
	// The reads are made again if the second changes among them, as a key may expire.
	at := int64(0)
	for tries := 0; at != h.Seconds() && tries < 9; tries++ {
		at = h.Seconds()
		var calls []*outcome
		for _, key := range h.keys {
			calls = append(calls, r.startGet(key))
		}
		for i, key := range h.keys {
			found[key] = r.must(calls[i]).value
		}
	}
	for _, key := range h.keys {
		require.True(h.t, found[key] != damaged || strained || len(h.flipped) > 0, "%s is damaged", key)
	}
	now, ok := explain(allowed, h.keys, found, at)
	for _, key := range h.keys {
		if last := h.now.at(key, at); found[key] != last {
			h.say("  %s has gone from %.9s to %.9s", key, last, found[key])
		}
	}
	require.True(h.t, ok, "the namespace was never in this state, or not lately")
	for _, key := range h.keys {
		if found[key] == damaged {
			r.delete(key)
			delete(now, key)
		}
	}
	// What comes next must not be undone along with what came before.
	r.flush().Wait(32 * second)
	h.restart(now)
}

// end checks that the files come to hold the data, and nothing else.
func (h *history) end() {
	h.mend()
	h.say("the end")
	r := h.pages[0]
	r.page.SetHidden(false)
	h.pages[1].must(start(h.pages[1].page.Close))
	if h.faults {
		r.must(start(r.page.Close)) // An orphan that an empty listing has hidden is found by the next launch.
	}
	live := map[string]bool{}
	for _, key := range h.keys {
		if h.now[key].expiration != 0 || h.now[key].value == "" {
			r.delete(key) // Else the files would not come to rest.
			delete(h.now, key)
		}
		live[strings.SplitAfter(h.now[key].value, ">")[0]] = true
	}
	r.get("a00")
	if h.Wait(settled); h.faults {
		h.Wait(3 * 60 * second) // A flush, a merge and a sweep that have failed each wait up to a minute.
	}
	require.LessOrEqual(h.t, len(r.paths(".manifest"))+len(r.paths(".empty")), 1, h.Paths())
	require.Zero(h.t, r.page.LogBytes())
	h.pages = [2]*rig{r.afterAWipe(), r}
	h.scan()
	for i := 1; i <= h.values && len(h.flipped) == 0; i++ {
		tag := fmt.Sprint("v", i)
		require.True(h.t, live["<"+tag+">"] || r.mentions(tag) == "", "%s is still in %s", tag, r.mentions(tag))
	}
}
