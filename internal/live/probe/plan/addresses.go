package plan

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/toolprobe/toolprobe/internal/base/lazy"
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

// nowhereSource matches the addresses that lead nowhere: the empty one, those
// under .invalid (RFC 6761), and the ranges for documentation (RFC 5737 and 3849).
const nowhereSource = `^(([a-z]+://)?([a-z0-9.+]+@)?` +
	`([a-zA-Z0-9é🌱._-]+\.invalid|192\.0\.2\.[0-9]{1,3})(:[0-9]+)?(/[a-zA-Z0-9/?=_-]*)?|2001:db8::[0-9]+)?$`

var (
	nowhere       = lazy.Regexp(nowhereSource)
	nowhereSchema = sync.OnceValue(func() *canon.Schema { return &canon.Schema{Pattern: mustParse(nowhereSource)} })
	// addressLike matches what a program may take for an address, whatever the argument is called.
	addressLike = lazy.Regexp(`(?i)://[^/]|^//[^/]|@\S+\.\S|\w\.(com|org|net|io|dev|ai|app)\b|\b\d+\.\d+\.\d+\.\d+\b|localhost`)
	// addressWords are formats, and the last words of names.
	addressWords = strings.Fields(`url uri iri link href endpoint webhook website email mail idn-email
		host hostname idn-hostname domain server proxy ip ipv4 ipv6`)
)

// noteGiven remembers the texts that the contract has written. An address among them is the user's choice.
func (p *Plan) noteGiven(values []any) {
	EachPart(values, func(_ []string, part any) {
		if text, isText := part.(string); isText {
			p.given[text] = true
		}
	})
}

// invented returns a schema that turns each invented address of a call into one that leads nowhere,
// or nil if it has none.
func (p *Plan) invented(args any) *canon.Schema {
	var demands []*canon.Schema
	EachPart(args, func(tokens []string, part any) {
		key := tokens[len(tokens)-1]
		if p.mayLeadSomewhere(key) && isAddressLike(key) {
			demands = append(demands,
				demandAt(args, tokens[:len(tokens)-1], &canon.Schema{PropertyNames: nowhereSchema()}))
		}
		text, isText := part.(string)
		if isText && p.mayLeadSomewhere(text) && (isAddressLike(text) || p.takesAddress(args, tokens)) {
			demands = append(demands, demandAt(args, tokens, nowhereSchema()))
		}
	})
	if demands == nil {
		return nil
	}
	return canon.All(demands...)
}

func (p *Plan) mayLeadSomewhere(text string) bool {
	return !p.given[text] && !leadsNowhere(text)
}

// leadsNowhere and isAddressLike first look for what each match must hold,
// since a regexp is slow on the long text that meets a maxLength.
func leadsNowhere(text string) bool {
	return (text == "" || strings.ContainsAny(text, ".:")) && nowhere().MatchString(text)
}

func isAddressLike(text string) bool {
	mayMatch := strings.ContainsAny(text, "./") || strings.Contains(strings.ToUpper(text), "LOCALHOST")
	return mayMatch && addressLike().MatchString(text)
}

// takesAddress reports whether the name, the format or an example of a part says that it is an address.
func (p *Plan) takesAddress(args any, tokens []string) bool {
	place, name := p.views.Merge(p.root), ""
	for i, token := range tokens {
		holder, _ := At(args, tokens[:i])
		if index, _ := strconv.Atoi(token); canon.TypeOf(holder) == canon.Array {
			place = place.Variants()[0].Item(index)
		} else {
			place, name = place.Variants()[0].Property(token), token
		}
	}
	if words := spell.Words(name); len(words) > 0 && slices.Contains(addressWords, strings.TrimSuffix(words[len(words)-1], "s")) {
		return true
	}
	return slices.ContainsFunc(place.Variants()[0].Everywhere(), func(s *canon.Schema) bool {
		hasFormat := slices.Contains(addressWords, strings.TrimSuffix(s.Text("format"), "-reference"))
		return hasFormat || (s.Examples() != nil && isAddressLike(jsonvalue.String(s.Examples())))
	})
}

// demandAt returns a schema that asks something of the part of a call at tokens, and of the items beside it.
func demandAt(args any, tokens []string, demand *canon.Schema) *canon.Schema {
	for i, token := range slices.Backward(tokens) {
		if holder, _ := At(args, tokens[:i]); canon.TypeOf(holder) == canon.Array {
			demand = &canon.Schema{Items: demand}
		} else {
			demand = &canon.Schema{Properties: []canon.Property{{Name: token, Schema: demand}}}
		}
	}
	return demand
}
