package bench

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"kvwasm/tests/harness"
)

var storeNames = []string{"kvwasm", "baseline", "toBase64", "bare", "idb-keyval", "unstorage"}

// digits gives a figure about as much precision as it has.
func digits(n float64) string {
	switch {
	case n < 10:
		return strconv.FormatFloat(n, 'f', 1, 64)
	case n < 1000:
		return strconv.FormatFloat(n, 'f', 0, 64)
	}
	unit := math.Pow(10, math.Floor(math.Log10(n))-2)
	return strconv.FormatFloat(math.Round(n/unit)*unit, 'f', 0, 64)
}

func times(ratio float64) string { return fmt.Sprintf("%.2f×", ratio) }

func find(rows []row, name string) row {
	return rows[slices.IndexFunc(rows, func(r row) bool { return r.name == name })]
}

// meanSpeedUp is the geometric mean over the rows that both have.
func (r *results) meanSpeedUp(over string) float64 {
	sum, count := 0.0, 0.0
	for _, row := range r.speed {
		if row.of[over] > 0 {
			sum, count = sum+math.Log(row.ratio(over, "kvwasm")), count+1
		}
	}
	return math.Exp(sum / count)
}

func (r *results) room(name string) float64 {
	return find(r.capacity, name).ratio("kvwasm", "baseline")
}

func table(header string, lines []string) string {
	return "| " + header + " |\n|" + strings.Repeat("---|", strings.Count(header, "|")+1) + "\n| " + strings.Join(lines, " |\n| ") + " |\n"
}

func (r *results) speedTable() string {
	var lines, means []string
	for _, row := range r.speed {
		line := row.name
		for _, store := range storeNames {
			if line += " | "; row.of[store] > 0 {
				line += digits(row.of[store])
			}
		}
		lines = append(lines, line+" | "+times(row.ratio("baseline", "kvwasm")))
	}
	for _, store := range storeNames[1:] {
		means = append(means, times(r.meanSpeedUp(store)))
	}
	lines = append(lines, "**kvwasm's speed over each, geometric mean** | | "+strings.Join(means, " | ")+" | ")
	return table("µs a call | "+strings.Join(storeNames, " | ")+" | baseline ÷ kvwasm", lines)
}

func capacityTable(all []*results) string {
	header, lines := "Values", make([]string, len(all[0].capacity))
	for _, r := range all {
		header += " | " + r.engine + ": kvwasm | baseline | ratio"
		for i, row := range r.capacity {
			lines[i] = strings.TrimPrefix(lines[i], row.name)
			lines[i] = row.name + lines[i] + fmt.Sprintf(" | %.1f MiB | %.1f MiB | %s", row.of["kvwasm"]/(1<<20), row.of["baseline"]/(1<<20), times(r.room(row.name)))
		}
	}
	return table(header, lines)
}

func targetTable(chromium, webkit *results) string {
	var lines []string
	add := func(what, figure, target string, met bool) {
		lines = append(lines, what+" | "+figure+" | "+target+" | "+map[bool]string{true: "met", false: "**missed**"}[met])
	}
	atLeast := func(what string, ratio, target float64) {
		add(what, times(ratio), fmt.Sprint("≥ ", target, "×"), ratio >= target)
	}
	atMost := func(what string, r row, store, to string, target float64) {
		figure := fmt.Sprintf("%s (%s and %s µs)", times(r.ratio(store, to)), digits(r.of[store]), digits(r.of[to]))
		add(what, figure, fmt.Sprint("≤ ", target, "×"), r.ratio(store, to) <= target)
	}
	c := chromium
	slowest := slices.MinFunc(c.speed, func(a, b row) int { return int(1000 * (a.ratio("baseline", "kvwasm") - b.ratio("baseline", "kvwasm"))) })

	atLeast("Speed over the baseline, geometric mean", c.meanSpeedUp("baseline"), 2)
	atLeast("… in the worst row ("+slowest.name+")", slowest.ratio("baseline", "kvwasm"), 1)
	atMost("get of 64 B, against bare `localStorage`", find(c.speed, "get text, 64 B"), "kvwasm", "bare", 3)
	atMost("put of 64 B, against bare `localStorage`", find(c.speed, "put text, 64 B"), "kvwasm", "bare", 1.3)
	atMost("A narrow prefix of 10,000 keys, against a bare scan", find(c.speed, "list a narrow prefix of 10,000 keys"), "kvwasm", "bare", 1.5)
	atLeast("Room for random bytes, over the baseline (16 KiB values)", c.room("bytes, 16 KiB"), 2.6)
	atLeast("Room for JSON, over the baseline (16 KiB values)", c.room("JSON, 16 KiB"), 4.5)
	atLeast("… in WebKit, random bytes", webkit.room("bytes, 16 KiB"), 1.3)
	atLeast("… in WebKit, JSON", webkit.room("JSON, 16 KiB"), 2.3)
	atMost("Cold open and first get, against an empty Go program", c.start, "kvwasm", "yardstick", 1.25)
	atMost("… with 10,000 keys stored", c.start, "full", "yardstick", 1.25)
	add("Wasm memory after 100,000 and 1,000,000 calls", fmt.Sprintf("%.1f and %.1f MiB", c.memory.Early, c.memory.Late), "level, ≤ 16 MiB", c.memory.Late <= min(16, c.memory.Early+1))
	add("… after a 25 MiB value stored, and one refused", fmt.Sprintf("%.1f MiB", c.memory.Large), "< 32 MiB", c.memory.Large < 32)
	for _, tool := range []struct {
		what, name string
		target     float64
	}{
		{"A request through the host, against `worker.fetch`", "host", 2},
		{"import of 10,000 pairs, against `setItem`", "import", 2},
		{"clear of 10,000 pairs, against `removeItem`", "clear", 1.5},
		{"export of 10,000 pairs, against list and get", "export", 1},
		{"`CapacitorKV` put, against `LocalStorageKV`", "copy", 1.2},
	} {
		atMost(tool.what, find(c.tools, tool.name), "kvwasm", "yardstick", tool.target)
	}
	add("Written to the copy for a small put in a full namespace (mean of 100)", fmt.Sprintf("%.1f KB", c.copy.PerWrite/1000), "kilobytes", c.copy.PerWrite < 10_000)
	add("The copy at its largest, with every key overwritten four times", times(c.copy.Largest/c.copy.StoredBytes)+" the namespace", "about 2×", c.copy.Largest < 2.1*c.copy.StoredBytes)
	return table("What | Measured | Target | Result", lines)
}

func machine(b *testing.B) string {
	cpu := runtime.GOARCH
	info, _ := os.ReadFile("/proc/cpuinfo") // Only Linux has it.
	if model := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); model != nil {
		cpu = string(model[1])
	}
	versions := harness.Run(b, ".", "dpkg-query", "-W", "-f=${source:Upstream-Version} ", "chromium", "webkit2gtk-driver")
	chromium, webkit, _ := strings.Cut(strings.TrimSpace(versions), " ")
	return fmt.Sprintf("Measured on %d cores (%s) with Chromium %s, WebKitGTK %s and %s. No phone was used.\n", runtime.NumCPU(), cpu, chromium, webkit, runtime.Version())
}

// publish writes the generated parts of the docs, which stand between <!-- name --> and <!-- end -->.
func publish(b *testing.B, all []*results) {
	require.Len(b, all, 2, "the docs need both engines: set ENGINES=all")
	chromium, webkit := all[0], all[1]
	wasmKB, rootKB := harness.DownloadSizes(b)
	parts := map[string]string{
		"machine":  machine(b),
		"targets":  targetTable(chromium, webkit),
		"capacity": capacityTable(all),
		"chromium": chromium.speedTable(),
		"webkit":   webkit.speedTable(),
		"download": fmt.Sprintf("The wasm is %.0f KB gzipped. The root module is %.1f KB minified and gzipped, with Go's glue.\n", wasmKB, rootKB),
		"headline": table("Against plain JavaScript with base64 | Chromium | WebKit", []string{
			fmt.Sprintf("Speed, geometric mean | %.1f× | %.1f×", chromium.meanSpeedUp("baseline"), webkit.meanSpeedUp("baseline")),
			fmt.Sprintf("Room for random bytes | %.1f× | %.1f×", chromium.room("bytes, 16 KiB"), webkit.room("bytes, 16 KiB")),
			fmt.Sprintf("Room for app-like JSON | %.1f× | %.1f×", chromium.room("JSON, 16 KiB"), webkit.room("JSON, 16 KiB")),
		}),
	}
	fmt.Println(parts["targets"])

	marked := regexp.MustCompile(`(?s)<!-- (\w+) -->\n.*?<!-- end -->`)
	for _, path := range []string{harness.Path("README.md"), harness.Path("docs", "performance.md")} {
		page, err := os.ReadFile(path)
		require.NoError(b, err)
		require.NoError(b, os.WriteFile(path, marked.ReplaceAllFunc(page, func(old []byte) []byte {
			name := string(marked.FindSubmatch(old)[1])
			require.Contains(b, parts, name)
			return []byte("<!-- " + name + " -->\n\n" + parts[name] + "\n<!-- end -->")
		}), 0o644))
	}
	require.NoError(b, os.WriteFile(harness.Path("docs", "performance.svg"), []byte(chart(chromium.speed)), 0o644))
}
