package bench

import (
	"fmt"
	"slices"
	"testing"

	"kvwasm/tests/harness"
)

const million = 1_000_000

// scale measures CapacitorKV in Chromium. Of a figure that comes up twice, it keeps the worse.
func scale(b *testing.B, platform string) row {
	got := row{"scale: " + platform, map[string]float64{}}
	page := harness.ChromiumWithProfile(b, harness.Profile(b), harness.ServePackage(b).Phone(b, platform, harness.PhoneOptions{}).URL)
	defer page.Kill(b)
	measure := func(function string, args ...any) {
		page.Reload(b)
		figures := harness.Call[map[string]float64](b, page, "bench/scale.js", function, args...)
		printed(row{"  " + function, figures})
		for name, figure := range figures {
			got.of[name] = max(got.of[name], figure)
		}
	}
	wipe := func() { harness.Eval[any](b, page, "localStorage.clear()") }

	measure("smaller")
	measure("importAll", "imported", million)
	measure("fill", "million", million)
	measure("readBack", "million", million)
	wipe()
	measure("readBack", "million", million)
	wipe()
	page.Reload(b)
	got.of["firstRead"] = harness.Call[float64](b, page, "bench/scale.js", "firstRead", "million")

	times := map[string][]float64{}
	for range 9 {
		for _, namespace := range []string{"few", "million"} {
			page.Reload(b)
			times[namespace] = append(times[namespace], harness.Call[float64](b, page, "bench/scale.js", "openAndGet", namespace))
		}
	}
	for namespace, all := range times {
		got.of[namespace] = slices.Sorted(slices.Values(all))[len(all)/2]
	}
	return got
}

func scaleTable(platforms []row) string {
	var lines []string
	add := func(what, target string, figure func(of map[string]float64) (string, bool)) {
		for _, r := range platforms {
			text, met := figure(r.of)
			what += " | " + text + map[bool]string{false: " (**missed**)"}[met]
		}
		lines = append(lines, what+" | "+target)
	}
	plain := func(what, name, unit string, per, limit float64, target string) {
		add(what, target, func(of map[string]float64) (string, bool) {
			if of[name] == 0 && unit == " ms" {
				return "under 50 ms", true
			}
			return digits(of[name]/per) + unit, limit == 0 || of[name]/per <= limit
		})
	}
	plain("A million puts, one at a time, and a flush", "putSeconds", " s", 1, 0, "")
	plain("… bytes written to files for each byte put", "written", "", 1, 10, "≤ 10")
	plain("Listing them and reading each, after a reload or a wipe", "readSeconds", " s", 1, 0, "")
	plain("… the longest task in all that", "longestTask", " ms", 1, 50, "≤ 50 ms")
	plain("… the largest message to or from the plugin", "message", " KiB", 1<<10, 1<<10, "≤ 1 MiB")
	plain("An import of a million", "importSeconds", " s", 1, 0, "")
	plain("… its longest task", "importTask", " ms", 1, 50, "≤ 50 ms")
	plain("Wasm memory, at its most", "memory", " MiB", 1, 64, "< 64 MiB")
	plain("Files read for the first get among a million, after a wipe", "firstRead", " KiB", 1<<10, 1<<10, "< 1 MiB")
	add("Open and first get among a million, against 1,000", "≤ 1.5×", func(of map[string]float64) (string, bool) {
		return fmt.Sprintf("%s (%s and %s ms)", times(of["million"]/of["few"]), digits(of["million"]), digits(of["few"])), of["million"] <= 1.5*of["few"]
	})
	plain("Files for 6,000 values of 1.5 KB", "files", "", 1, 1000, "< 1,000")
	plain("Bytes in files for each byte of 76,000 keys with values of 100 B", "disk", "", 1, 2, "≤ 2")
	plain("Files read to list 1,000 keys with values of 12 KB", "listing", " KiB", 1<<10, 1<<10, "< 1 MiB")
	return table("What | Web build | Native rig | Target", lines)
}
