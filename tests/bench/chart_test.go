package bench

import (
	"fmt"
	"html"
	"math"
	"strings"
)

// chart draws each row's speed over the baseline, on a logarithmic axis.
func chart(rows []row) string {
	const width, top, step, origin, perDoubling = 720, 56, 15, 380, 80
	height := top + step*len(rows) + 12
	x := func(ratio float64) float64 { return origin + perDoubling*max(-1.5, min(4, math.Log2(ratio))) }

	var svg strings.Builder
	draw := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	draw(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="11" fill="#1b1f27">`, width, height)
	draw(`<rect width="100%%" height="100%%" fill="#fff"/>`)
	draw(`<text x="12" y="20" font-size="13">Speed over the baseline in Chromium: <tspan fill="#1d5fd1">▬ kvwasm</tspan> <tspan fill="#c2570c">● toBase64</tspan></text>`)
	for ratio := 0.5; ratio <= 16; ratio *= 2 {
		draw(`<path d="M%.0f %dV%d" stroke="#d5d9e0"/><text x="%.0[1]f" y="%[4]d" text-anchor="middle">%g×</text>`, x(ratio), top-6, height-8, top-12, ratio)
	}
	for i, r := range rows {
		y := top + step*i + step/2
		draw(`<text x="250" y="%d" text-anchor="end">%s</text>`, y+4, html.EscapeString(r.name))
		draw(`<path d="M%d %dH%.0f" stroke="#1d5fd1" stroke-width="9"/>`, origin, y, x(r.ratio("baseline", "kvwasm")))
		if r.of["toBase64"] > 0 {
			draw(`<circle cx="%.0f" cy="%d" r="3" fill="#c2570c"/>`, x(r.ratio("baseline", "toBase64")), y)
		}
	}
	draw(`</svg>`)
	return svg.String()
}
