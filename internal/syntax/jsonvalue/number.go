package jsonvalue

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// MaxDigits bounds a number's digits and its exponent, because exact
// arithmetic on 1e999999999 would never finish. A float64 ends near 1e308.
const MaxDigits = 1000

// maxPlainZeros is the longest run of padding zeros written without an exponent.
const maxPlainZeros = 21

var errNumberSize = fmt.Errorf("number is past the limit of %d digits or an exponent of ±%d", MaxDigits, MaxDigits)

// Number gives a decimal literal its one spelling, so that equal numbers are
// equal strings. It takes JSON's syntax and YAML's ("+1", ".5", "1.", "007").
func Number(literal string) (json.Number, error) {
	if IsShortInteger(literal) {
		return json.Number(literal), nil
	}
	mantissa, exponent := literal, 0
	if i := strings.IndexAny(literal, "eE"); i >= 0 {
		var err error
		if exponent, err = strconv.Atoi(literal[i+1:]); err != nil {
			return "", errNumberSize
		}
		mantissa = literal[:i]
	}
	if len(mantissa) > MaxDigits || exponent > MaxDigits || exponent < -MaxDigits {
		return "", errNumberSize
	}
	return spell(mantissa, exponent), nil
}

// IsShortInteger holds for the commonest literals, which are valid and in their one spelling already.
func IsShortInteger(literal string) bool {
	if literal == "" || len(literal) > maxPlainZeros || (literal[0] == '0' && literal != "0") {
		return false
	}
	for i := range len(literal) {
		if literal[i] < '0' || literal[i] > '9' {
			return false
		}
	}
	return true
}

func spell(mantissa string, exponent int) json.Number {
	sign := ""
	if strings.HasPrefix(mantissa, "-") {
		sign = "-"
	}
	whole, fraction, _ := strings.Cut(strings.TrimLeft(mantissa, "+-"), ".")
	padded := strings.TrimLeft(whole+fraction, "0")
	digits := strings.TrimRight(padded, "0")
	exponent += len(padded) - len(digits) - len(fraction)
	point := len(digits) + exponent
	switch {
	case digits == "":
		return "0"
	case exponent > maxPlainZeros || point < -maxPlainZeros:
		return json.Number(sign + digits + "e" + strconv.Itoa(exponent))
	case exponent >= 0:
		return json.Number(sign + digits + strings.Repeat("0", exponent))
	case point > 0:
		return json.Number(sign + digits[:point] + "." + digits[point:])
	}
	return json.Number(sign + "0." + strings.Repeat("0", -point) + digits)
}

// Int returns n as a JSON number.
func Int(n int) json.Number {
	return json.Number(strconv.Itoa(n))
}

// Rat returns the exact value of n.
func Rat(n json.Number) *big.Rat {
	if small, err := n.Int64(); err == nil {
		return new(big.Rat).SetInt64(small)
	}
	exact, _ := new(big.Rat).SetString(string(n))
	return exact
}

// Compare orders two numbers exactly, as [cmp.Compare] does.
func Compare(a, b json.Number) int {
	if IsShortInteger(string(a)) && IsShortInteger(string(b)) {
		return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	}
	return Rat(a).Cmp(Rat(b))
}

// FromRat spells r, which must be a finite decimal.
func FromRat(r *big.Rat) json.Number {
	places, _ := r.FloatPrec()
	return spell(r.FloatString(places), 0)
}

// IsInteger reports whether n, as [Number] spells it, has no fraction.
func IsInteger(n json.Number) bool {
	return !strings.Contains(string(n), ".") && !strings.Contains(string(n), "e-")
}
