package support

import (
	"math"
	"math/big"
	"reflect"
	"strconv"
)

// setNumber does exact arithmetic only for the numbers that need it.
func setNumber(kind jsonKind, target reflect.Value, number []byte) (problem string) {
	switch kind {
	case floatKind:
		const exactBelow = 1 << 53
		if f, err := strconv.ParseFloat(string(number), 64); err == nil && math.Abs(f) < exactBelow {
			target.SetFloat(f)
			return ""
		}
	case intKind:
		if n, err := strconv.ParseInt(string(number), 10, 64); err == nil && !target.OverflowInt(n) {
			target.SetInt(n)
			return ""
		}
	}
	return setExactNumber(kind, target, string(number))
}

func setExactNumber(kind jsonKind, target reflect.Value, number string) (problem string) {
	exact, _ := new(big.Rat).SetString(number)
	switch whole := exact.Num(); {
	case kind == floatKind:
		// Decimals are rounded as usual, but a whole number may be an id, which must not change.
		rounded, err := strconv.ParseFloat(number, 64)
		if err != nil || (exact.IsInt() && !sameNumber(number, strconv.FormatFloat(rounded, 'g', -1, 64))) {
			return "is too large to be held exactly"
		}
		target.SetFloat(rounded)
	case !exact.IsInt():
		return "must be a whole number"
	case kind == decimalKind:
		target.SetString(whole.String())
	case kind == intKind && whole.IsInt64() && !target.OverflowInt(whole.Int64()):
		target.SetInt(whole.Int64())
	case kind == uintKind && whole.IsUint64() && !target.OverflowUint(whole.Uint64()):
		target.SetUint(whole.Uint64())
	default:
		return "is out of the range of " + strconv.Itoa(target.Type().Bits()) + " bits"
	}
	return ""
}

func sameNumber(a, b string) bool {
	x, isNumber := new(big.Rat).SetString(a)
	y, isNumberToo := new(big.Rat).SetString(b)
	return isNumber && isNumberToo && x.Cmp(y) == 0
}
