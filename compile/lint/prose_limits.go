package lint

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

// limitPhrases are the ways to state a limit. Their groups are low, high, and unit for the word that follows.
var limitPhrases = sync.OnceValue(func() (phrases []*regexp.Regexp) {
	const (
		number = `-?\d{1,15}(?:,\d{3}){0,4}(?:\.\d{1,15})?`
		low    = `(?P<low>` + number + `)`
		high   = `(?P<high>` + number + `)`
		filler = `(?: (?:value|length|allowed|of|is))*[:=]? ?`
	)
	for _, phrase := range []string{
		`\bbetween ` + low + `(?: and | ?[-–] ?)` + high,
		`(?:\(|\brange:? |\bfrom |\bbe |[,:.] |^)` + low + ` ?(?:-|–|to|\.\.) ?` + high,
		`\b(?:max(?:imum|\.)?` + filler +
			`|(?:at most|up to|no more than|no longer than|not exceed|cannot exceed) )` + high,
		`\b(?:min(?:imum|\.)?` + filler + `|(?:at least|no less than|no fewer than) )` + low,
		`(?:^|[ (])` + high + `(?P<unit> char(?:acter)?s?) (?:max|or less|or fewer)`,
	} {
		phrases = append(phrases, regexp.MustCompile(`(?i)`+phrase+`(?P<unit> ?[a-z%]+|[-:/]\d)?`))
	}
	return phrases
})

// choicePhrase starts a closed list of at least two values.
var choicePhrase = sync.OnceValue(func() *regexp.Regexp {
	const value = "[\"'`]?[\\w.-]{1,40}[\"'`]?"
	const lead = `(?i)\b(?:must be one of|one of:|(?:valid|allowed|possible|accepted) (?:values|options)(?: are)?)`
	return regexp.MustCompile(lead + `:? \[?` + value + `(?:,| or| \|) ` + value)
})

// adviseOnLimits reports the limits of a description that the schema does not keep.
func (p *pass) adviseOnLimits(s side, schema *canon.Schema, path []string, description string) {
	parts := canon.InPlace(schema)
	var types canon.Types
	for _, part := range parts {
		if part.Enum != nil || part.Pattern != nil {
			return
		}
		types |= part.Types &^ canon.Null
	}
	var lacks []string
	for _, stated := range limitsIn(description, types) {
		if !keeps(parts, stated) {
			lacks = append(lacks, string(stated.Bound)+": "+string(stated.Value))
		}
	}
	message := "the description states a limit that the schema lacks: " + spell.QuoteAll(lacks)
	switch {
	case lacks != nil:
	case types == canon.String && choicePhrase().MatchString(description) && !isOpenEnded(description):
		message = "the description lists the allowed values, but the schema has no enum"
	default:
		return
	}
	f := p.reportIn(s, unstatedLimit, path, schema.At("description"), "%s", message).about(lacks...)
	f.Cause = unstatedLimit.Code + "\n" + description
}

// limitsIn returns the first lower and the first upper limit that a description gives a value of some types.
func limitsIn(description string, types canon.Types) (limits []canon.Limit) {
	if !strings.ContainsAny(description, "0123456789") {
		return nil
	}
	add := func(bound canon.Bound, number string) {
		value, err := jsonvalue.Number(strings.ReplaceAll(number, ",", ""))
		if err == nil && !slices.ContainsFunc(limits, func(l canon.Limit) bool { return l.Bound == bound }) {
			limits = append(limits, canon.Limit{Bound: bound, Value: value})
		}
	}
	for _, phrase := range limitPhrases() {
		match := phrase.FindStringSubmatch(description)
		if match == nil {
			continue
		}
		low, high, applies := boundsFor(types, strings.ToLower(match[phrase.SubexpIndex("unit")]))
		if group := phrase.SubexpIndex("low"); applies && group >= 0 {
			add(low, match[group])
		}
		if group := phrase.SubexpIndex("high"); applies && group >= 0 {
			add(high, match[group])
		}
	}
	return limits
}

// isOpenEnded holds where the listed values are examples, or may be joined.
func isOpenEnded(description string) bool {
	return slices.ContainsFunc(spell.Words(description), func(word string) bool {
		return word == "etc" || word == "separated" || word == "delimited"
	})
}

// boundsFor returns the keywords that could state a limit in a unit. It applies only where the two plainly fit.
func boundsFor(types canon.Types, unit string) (low, high canon.Bound, applies bool) {
	word := strings.TrimSpace(unit)
	isLength := strings.HasPrefix(word, "char")
	// The value itself may be in another unit, as with "at most 5 minutes" of a timeout in seconds.
	isScaled := slices.Contains(strings.Fields("k kb mb gb kib mib gib byte bytes million thousand "+
		"ms second seconds minute minutes hour hours day days week weeks month months year years"), word)
	switch {
	case isScaled || (word != "" && word == unit && word != "%"): // As in "10m", or a date.
		return "", "", false
	case types == canon.String:
		return canon.MinLength, canon.MaxLength, isLength
	case types == canon.Array:
		return canon.MinItems, canon.MaxItems, !isLength
	}
	return canon.Minimum, canon.Maximum, types != 0 && types&^canon.Number == 0
}

// keeps reports whether some part has a bound that is at least as tight as the stated one.
func keeps(parts []*canon.Schema, stated canon.Limit) bool {
	isUpper := slices.Contains([]canon.Bound{canon.Maximum, canon.MaxLength, canon.MaxItems}, stated.Bound)
	if stated.Value == "0" && !isUpper && stated.Bound != canon.Minimum {
		return true
	}
	exclusive := map[canon.Bound]canon.Bound{
		canon.Minimum: canon.ExclusiveMinimum, canon.Maximum: canon.ExclusiveMaximum,
	}
	return slices.ContainsFunc(parts, func(part *canon.Schema) bool {
		if _, isBounded := part.Limit(exclusive[stated.Bound]); isBounded {
			return true
		}
		value, isBounded := part.Limit(stated.Bound)
		if !isBounded {
			return false
		}
		order := jsonvalue.Compare(value, stated.Value)
		return order == 0 || (order < 0) == isUpper
	})
}
