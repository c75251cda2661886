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
func meanSpeedUp(rows []row, over string) float64 {
	sum, count := 0.0, 0.0
	for _, row := range rows {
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

func speedTable(rows []row, stores []string) string {
	var lines, means []string
	for _, row := range rows {
		line := row.name
		for _, store := range stores {
			if line += " | "; row.of[store] > 0 {
				line += digits(row.of[store])
			}
		}
		lines = append(lines, line+" | "+times(row.ratio("baseline", "kvwasm")))
	}
	for _, store := range stores[1:] {
		means = append(means, times(meanSpeedUp(rows, store)))
	}
	lines = append(lines, "**kvwasm's speed over each, geometric mean** | | "+strings.Join(means, " | ")+" | ")
	return table("µs a call | "+strings.Join(stores, " | ")+" | baseline ÷ kvwasm", lines)
}

// everydayTable has the rows that most apps live on.
func everydayTable(all []*results) string {
	header, lines := "Call", []string{
		"get text, 64 B", "put text, 64 B", "get JSON, 1 KiB", "put JSON, 1 KiB", "get text, 16 KiB", "put text, 16 KiB",
		"get text, 1 MiB", "put bytes, 1 MiB", "delete", "bulk get of 100, 1 KiB", "list a page of 1,000 keys", "list all of 10,000 keys",
	}
	names := slices.Clone(lines)
	for _, r := range all {
		header += " | " + r.engine + ": µs | speed over the baseline"
		for i, name := range names {
			lines[i] += " | " + digits(find(r.speed, name).of["kvwasm"]) + " | " + times(find(r.speed, name).ratio("baseline", "kvwasm"))
		}
	}
	return table(header, lines)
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
		"machine":          machine(b),
		"everyday":         everydayTable(all),
		"targets":          targetTable(chromium, webkit),
		"capacity":         capacityTable(all),
		"scale":            scaleTable(chromium.scale),
		"chromium":         speedTable(chromium.speed, storeNames),
		"webkit":           speedTable(webkit.speed, storeNames),
		"chromiumHalfFull": speedTable(chromium.halfFull, storeNames[:3]),
		"webkitHalfFull":   speedTable(webkit.halfFull, storeNames[:3]),
		"download":         fmt.Sprintf("The wasm is %.0f KB gzipped. The root module is %.1f KB minified and gzipped, with Go's glue.\n", wasmKB, rootKB),
		"headline": table("Against plain JavaScript with base64 | Chromium | WebKit", []string{
			fmt.Sprintf("Speed, geometric mean | %.1f× | %.1f×", meanSpeedUp(chromium.speed, "baseline"), meanSpeedUp(webkit.speed, "baseline")),
			fmt.Sprintf("Room for random bytes | %.1f× | %.1f×", chromium.room("bytes, 16 KiB"), webkit.room("bytes, 16 KiB")),
			fmt.Sprintf("Room for app-like JSON | %.1f× | %.1f×", chromium.room("JSON, 16 KiB"), webkit.room("JSON, 16 KiB")),
		}),
	}
	fmt.Println(parts["targets"])

	marked := regexp.MustCompile(`(?s)<!-- (\w+) -->\n.*?<!-- end -->`)
	for _, path := range []string{harness.Path("README.md"), harness.Path("docs", "performance.md"), harness.Path("docs", "benchmarks.md")} {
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
