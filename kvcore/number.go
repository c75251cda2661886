package kvcore

import (
	"math"
	"strconv"

	"kvwasm/kvcore/kverr"
)

// A Number is an optional JavaScript number.
type Number struct {
	Value float64
	Given bool
}

// whole converts as workerd does: what is not finite is 0, fractions are cut
// off, and what then lies beyond int32 is refused.
func (n Number) whole(option string) (int64, error) {
	if !n.Given || !n.finite() {
		return 0, nil
	}
	whole := math.Trunc(n.Value)
	if whole < math.MinInt32 || whole > math.MaxInt32 {
		return 0, kverr.New(kverr.Argument, option+" is "+kverr.Decimal(n.Value)+
			"; it must be a 32-bit number of seconds, up to 2147483647, and not milliseconds")
	}
	return int64(whole), nil
}

func (n Number) finite() bool { return !math.IsNaN(n.Value) && !math.IsInf(n.Value, 0) }

// duration returns a number of seconds, or 0 if none was given.
func (n Number) duration(option string, minimum int) (int64, error) {
	if !n.Given {
		return 0, nil
	}
	seconds, err := n.whole(option)
	if err == nil && seconds < int64(minimum) {
		err = kverr.New(kverr.Limit, option+" is "+kverr.Decimal(n.Value)+"; it must be at least "+strconv.Itoa(minimum)+" seconds")
	}
	return seconds, err
}
