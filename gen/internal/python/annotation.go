package python

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/gen/internal/typemodel"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// maxOptionalItems bounds the lengths of a tuple that are each written out, since their size is a square.
const maxOptionalItems = 8

// An annotation is a type as Python source: the members of a union.
type annotation struct {
	members []string
	// isForward is set if a member is a name that is declared further down, so that it must be in quotes.
	isForward bool
}

func plain(members ...string) annotation { return annotation{members: members} }

func (a *annotation) add(other annotation) {
	a.members = append(a.members, other.members...)
	a.isForward = a.isForward || other.isForward
}

// distinct returns each member once.
func (a annotation) distinct() []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(a.members), func(member string) bool {
		isRepeat := seen[member]
		seen[member] = true
		return isRepeat
	})
}

func (a annotation) bare() string { return strings.Join(a.distinct(), " | ") }

// String returns a as it can be evaluated where it stands.
func (a annotation) String() string {
	if a.isForward {
		return quote(a.bare())
	}
	return a.bare()
}

// An annotator spells the types of one declaration.
type annotator struct {
	*typesWriter
	// quotesInside is set in an alias, which in quotes would be a mere string at run time. Elsewhere the
	// whole is quoted, because Python 3.10 does not resolve the name in list["Name"].
	quotesInside bool
}

func (w annotator) use(use typemodel.Use) annotation {
	var a annotation
	if claim := w.names.types[use.Type]; claim != nil {
		a = annotation{[]string{claim.Name}, !w.written[use.Type]}
	} else {
		a = w.structure(use.Type)
	}
	if use.Nullable {
		a.add(plain("None"))
	}
	return a
}

// structure spells out a type that is no TypedDict, even if it has a name.
func (w annotator) structure(t *typemodel.Type) annotation {
	if literals := literalsOf(t.Values...); literals != nil {
		return w.literal(literals)
	}
	switch t.Kind {
	case typemodel.Null:
		return plain("None")
	case typemodel.Boolean:
		return plain("bool")
	case typemodel.String:
		return plain("str")
	case typemodel.Integer, typemodel.Unsigned, typemodel.Decimal:
		return plain("int")
	case typemodel.Float:
		return plain("float")
	case typemodel.List:
		return w.generic("list", w.rest(t))
	case typemodel.Map, typemodel.Record:
		return w.generic("dict", plain("str"), w.rest(t))
	case typemodel.Tuple:
		return w.tuple(t)
	case typemodel.Union:
		var union annotation
		for _, variant := range t.Fields {
			union.add(w.use(variant.Use))
		}
		return union
	}
	return plain(w.imported("Any"))
}

func (w annotator) rest(t *typemodel.Type) annotation {
	if t.Rest.Type == nil || t.RestIsPartial {
		return plain(w.imported("Any"))
	}
	return w.use(t.Rest)
}

func (w annotator) generic(name string, parameters ...annotation) (a annotation) {
	texts := make([]string, len(parameters))
	for i, parameter := range parameters {
		if w.quotesInside {
			texts[i] = parameter.String()
		} else {
			texts[i], a.isForward = parameter.bare(), a.isForward || parameter.isForward
		}
	}
	a.members = []string{name + "[" + strings.Join(texts, ", ") + "]"}
	return a
}

// tuple is a union of the lengths that a tuple may have.
func (w annotator) tuple(t *typemodel.Type) (lengths annotation) {
	var items []annotation
	var rest annotation
	optional := 0
	for _, item := range t.Fields {
		if !item.Required {
			optional++
		}
		if optional > maxOptionalItems {
			rest.add(w.use(item.Use))
			continue
		}
		switch {
		case item.Required:
		case items == nil:
			lengths.add(plain("tuple[()]"))
		default:
			lengths.add(w.generic("tuple", items...))
		}
		items = append(items, w.use(item.Use))
	}
	if t.Rest.Type != nil {
		rest.add(w.use(t.Rest))
	}
	if rest.members != nil {
		items = append(items, w.generic(w.imported("Unpack"), w.generic("tuple", rest, plain("..."))))
	}
	lengths.add(w.generic("tuple", items...))
	return lengths
}

func (w annotator) literal(literals []string) annotation {
	open, line := w.imported("Literal")+"[", strings.Join(literals, ", ")
	if len(literals) > 1 && len(line) > lineWidth/2 {
		return plain(onePerLine(open, "]", literals...))
	}
	return plain(open + line + "]")
}

// literalsOf returns nil unless Literal can hold every one of values. It takes no fractions.
func literalsOf(values ...any) (literals []string) {
	seen := map[string]bool{}
	for _, value := range values {
		var literal string
		switch value := value.(type) {
		case string:
			literal = quote(value)
		case bool:
			literal = map[bool]string{true: "True", false: "False"}[value]
		case json.Number:
			if jsonvalue.IsInteger(value) {
				literal = jsonvalue.Rat(value).Num().String()
			}
		}
		if literal == "" {
			return nil
		}
		if !seen[literal] {
			literals, seen[literal] = append(literals, literal), true
		}
	}
	return literals
}
