package provider

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// These checks serve several targets.

// The faults that targets word in different ways.
const (
	oddName      = "a name with a character that is not allowed"
	longName     = "a name that is too long"
	oddKey       = "a property name with a character that is not allowed, or with too many"
	rootNoObject = `a root schema whose type is not "object"`
	openObject   = "an object without 'additionalProperties: false'"
	bareArray    = "an array without 'items'"
	tuple        = "a list as 'items'"
	typeList     = "a list of types"
	noType       = "a schema without a type"
	longText     = "a description that is too long"
	innerRef     = "a reference to what is not a definition at the root"
	largeSchema  = "a schema that is too large"
)

// The remedies that targets share.
const (
	checkInTool  = "remove it, and check the value in the tool"
	typeItems    = `say what the items are, as in "items": {"type": "string"}`
	oneItemType  = "give one schema for all the items"
	giveType     = "give it a type"
	replaceBool  = "give it a type; if it is false, leave it out"
	declareNames = "declare them under 'properties'"
	sendFewer    = "send fewer tools at a time"
	moveToDefs   = "move what it refers to into $defs"
	unroll       = "unroll it to a fixed depth"
)

// lacks is the check for a fault that one schema shows by itself, at a keyword.
func lacks(keyword string, what prose, isFaulty func(s schemaAt) bool) check {
	return eachSchema(func(c *checker, s schemaAt) {
		if isFaulty(s) {
			c.rejectIn(s, keyword, "%s", what)
		}
	})
}

func namesMatch(allowed string, longest func(*model.Definition) int) check {
	syntax := regexp.MustCompile("^" + allowed + "$")
	return eachTool(func(c *checker, tool *model.Definition) {
		name := tool.Source.Get("name")
		if !syntax.MatchString(name.Text) {
			c.reject(name, "name", "the name %s, which must match %s", spell.Quote(name.Text), allowed).fault = oddName
		} else {
			nameFits(c, tool, longest(tool))
		}
	})
}

func nameFits(c *checker, tool *model.Definition, most int) {
	if name := tool.Source.Get("name"); len(name.Text) > most {
		c.reject(name, "name", "a name of %d characters; the limit is %d", len(name.Text), most).fault = longName
	}
}

func upTo(n int) func(*model.Definition) int { return func(*model.Definition) int { return n } }

func keysMatch(allowed string, where func(schemaAt) bool) check {
	syntax := regexp.MustCompile("^" + allowed + "$")
	return eachSchema(func(c *checker, s schemaAt) {
		for _, property := range s.Get("properties").Each {
			if where(s) && !syntax.MatchString(property.Key) {
				at := s.child(property, "properties", property.Key)
				c.rejectIn(at, "", "the property name %s, which must match %s", spell.Quote(property.Key), allowed).fault = oddKey
			}
		}
	})
}

func isRoot(s schemaAt) bool { return s.parent == nil }

func rootIsObject(of side) check {
	return eachRoot(of, func(c *checker, root schemaAt) {
		if root.Get("type").Str() != "object" {
			c.rejectIn(root, "type", rootNoObject)
		}
	})
}

func hasInput(c *checker, tool *model.Definition) {
	if tool.Input == nil && tool.NeedsInput {
		c.reject(tool.Source, "args", "a tool without an argument schema")
	}
}

func noneAtRoot(keywords ...string) check {
	return eachRoot(input, func(c *checker, root schemaAt) { rejectKeywords(c, root, " at the root", keywords) })
}

func noKeywords(keywords ...string) check {
	return eachSchema(func(c *checker, s schemaAt) { rejectKeywords(c, s, "", keywords) })
}

func rejectKeywords(c *checker, s schemaAt, where string, keywords []string) {
	for _, member := range s.Each {
		if slices.Contains(keywords, member.Key) {
			c.rejectIn(s, member.Key, "%s%s", spell.Quote(member.Key), prose{words: where})
		}
	}
}

func arraysHaveItems(c *checker, s schemaAt) {
	if s.hasType("array") && s.Get("items").Absent() {
		c.rejectIn(s, "type", bareArray)
	}
}

func objectsAreClosed(c *checker, s schemaAt) {
	if closed := s.Get("additionalProperties").Flag(); (s.isObject() || isRoot(s)) && (closed == nil || *closed) {
		c.rejectIn(s, "additionalProperties", openObject)
	}
}

func formatsAmong(allowed ...string) check {
	return eachSchema(func(c *checker, s schemaAt) {
		if format := s.Get("format").Str(); format != "" && s.hasType("string") && !slices.Contains(allowed, format) {
			c.rejectIn(s, "format", "the format %s", spell.Quote(format))
		}
	})
}

func noTuples(c *checker, s schemaAt) {
	if s.Get("items").Is(source.List) {
		c.rejectIn(s, "items", tuple)
	}
}

// valueKeywords hold schemas that stand alone for a value, and do not just add to another.
var valueKeywords = []string{"properties", "items", "prefixItems", "anyOf", "oneOf", "$defs", "definitions"}

func isUntypedValue(s schemaAt) bool {
	return s.standsUnder(valueKeywords...) &&
		either(s.Node, "type", "enum", "const", "$ref", "anyOf", "oneOf", "allOf") == nil
}

func isArgument(s schemaAt) bool { return s.standsUnder("properties") && isRoot(*s.parent) }

func valuesHaveTypes(c *checker, s schemaAt) {
	if isUntypedValue(s) {
		c.rejectIn(s, "type", noType)
	}
}

func noBooleansUnder(keywords ...string) check {
	return eachSchema(func(c *checker, s schemaAt) {
		for child := range s.booleans {
			if child.standsUnder(keywords...) {
				c.rejectIn(child, "", "%s as a schema", child.Text).fault = noType
			}
		}
	})
}

func requiredAreDeclared(c *checker, s schemaAt) {
	var undeclared []string
	for _, name := range s.Get("required").Each {
		if c.index.Step(s.Get("properties"), name.Text) == nil {
			undeclared = append(undeclared, name.Text)
		}
	}
	if undeclared != nil {
		const fault = "required names that are not declared"
		c.rejectIn(s, "required", fault+": %s", spell.QuoteAll(undeclared)).fault = fault
	}
}

// enumsLack looks at each value of "enum".
func enumsLack(what prose, isRefused func(value any) bool) check {
	return lacks("enum", what, func(s schemaAt) bool {
		return slices.ContainsFunc(enumOf(s), func(value source.Node) bool { return isRefused(value.Value()) })
	})
}

func textWith(part string) func(value any) bool {
	return func(value any) bool {
		text, _ := value.(string)
		return strings.Contains(text, part)
	}
}

func noEmptyLists(c *checker, s schemaAt) {
	for _, keyword := range []string{"enum", "anyOf"} {
		if list := s.Get(keyword); list.Is(source.List) && list.Len() == 0 {
			c.rejectIn(s, keyword, "an empty %s", spell.Quote(keyword))
		}
	}
}

func numericBounds(c *checker, s schemaAt) {
	for _, keyword := range []string{"exclusiveMinimum", "exclusiveMaximum"} {
		if s.Get(keyword).Is(source.Bool) {
			c.rejectIn(s, keyword, "a boolean %s, which is not valid in 2020-12", keyword).fault = spell.Quote(keyword)
		}
	}
}

// oldSpellings finds what earlier drafts allowed and 2020-12 does not.
func oldSpellings(c *checker, s schemaAt) {
	numericBounds(c, s)
	if s.Get("items").Is(source.List) {
		c.rejectIn(s, "items", "a list as 'items', which is not valid in 2020-12").fault = tuple
	}
	if t := s.Get("type").Str(); t != strings.ToLower(t) {
		c.rejectIn(s, "type", "the type %s, which must be in lower case", spell.Quote(t))
	}
}

// atMostInRequest limits a sum over all the tools.
func atMostInRequest(most int, what string, count func(*model.Definition) int) check {
	return func(c *checker, tools []*model.Definition) {
		total := 0
		var tipping *source.Node
		for _, tool := range tools {
			total += count(tool)
			if total > most && tipping == nil {
				tipping = tool.Source
			}
		}
		c.tool = nil
		if tipping != nil {
			r := c.reject(tipping, "", "a request with %d %s; the limit is %d", total, prose{words: what}, most)
			r.fault = "a request with too many " + what
		}
	}
}

func once(*model.Definition) int { return 1 }

// sumOver adds count up over every schema of a tool's arguments.
func sumOver(count func(schemaAt) int) func(*model.Definition) int {
	return func(tool *model.Definition) (total int) {
		for s := range (schemaAt{Node: tool.Input}).all {
			total += count(s)
		}
		return total
	}
}
