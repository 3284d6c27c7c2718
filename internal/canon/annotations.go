package canon

import (
	"github.com/toolprobe/toolprobe/internal/source"
)

// annotation reads a keyword that describes values. A malformed one is left
// out with a warning, since it changes nothing that the schema accepts.
func (r *reader) annotation(s *Schema, member *source.Node, in scope) {
	value, wanted := member.Value(), ""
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
		r.fault(Ignored, member.Place(), "%s is ignored: it must be %s, not %s", member.Key, wanted, member.Kind)
		return
	}
	s.Notes = append(s.Notes, Note{member.Key, value})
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
