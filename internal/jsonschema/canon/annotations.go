package canon

import (
	"strings"
	"time"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// annotation reads a keyword that describes values. A malformed one is left
// out with a warning, since it changes nothing that the schema accepts.
func (r *reader) annotation(s *Schema, member *source.Node, in scope) {
	value, wanted := member.Value(), ""
	if member.Key == "deprecated" && member.Kind == source.Mapping && r.Dialect == Contract {
		r.deprecation(s, member)
		return
	}
	switch member.Key {
	case "contentSchema":
		in.inPlace = false
		s.ContentSchema = r.child(member, in, member.Key)
		return
	case "title", "description", "$comment", "format", "contentEncoding", "contentMediaType":
		if member.Kind == source.Null {
			return
		}
		if member.Kind != source.String {
			wanted = "a string"
		}
	case "deprecated", "readOnly", "writeOnly", "nullable":
		flag, ok := member.Boolean()
		if value = flag; !ok {
			wanted = "true or false"
		} else if member.Key == "nullable" && r.Dialect != Standard {
			return
		}
	case "examples":
		if member.Kind != source.List {
			wanted = "a list"
		}
		r.noticeYesNo(s, member)
	case "default", "example":
		r.noticeYesNo(s, member)
	}
	if wanted != "" {
		r.fault(Ignored, member, "%s is ignored: it must be %s, not %s", member.Key, wanted, member.Kind)
		return
	}
	s.Notes = append(s.Notes, Note{member.Key, value})
}

// The keywords that hold what a contract writes as "deprecated: {sunset, replaced_by}".
const (
	SunsetKeyword     = "x-sunset"
	ReplacedByKeyword = "x-replaced-by"
)

func (r *reader) deprecation(s *Schema, member *source.Node) {
	s.Notes = append(s.Notes, Note{member.Key, true})
	for _, field := range member.Each {
		switch _, err := time.Parse(time.DateOnly, field.Str()); {
		case field.Absent() || strings.HasPrefix(field.Key, "x-"):
		case field.Key == "sunset" && err == nil:
			s.Notes = append(s.Notes, Note{SunsetKeyword, field.Text})
		case field.Key == "replaced_by" && field.Kind == source.String:
			s.Notes = append(s.Notes, Note{ReplacedByKeyword, field.Text})
		default:
			r.fault(Invalid, field, "deprecated takes sunset, a date such as 2030-01-31, and replaced_by, a name")
		}
	}
}

// Examples returns the values that s offers as typical: its examples, then its default.
func (s *Schema) Examples() []any {
	listed, _ := s.Note("examples")
	examples, _ := listed.([]any)
	examples = examples[:len(examples):len(examples)]
	for _, keyword := range []string{"example", "default"} {
		if value, ok := s.Note(keyword); ok {
			examples = append(examples, value)
		}
	}
	return examples
}
