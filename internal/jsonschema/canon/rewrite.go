package canon

import (
	"strconv"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// Rewrite passes each schema object in the output of [Encode] to change, the
// innermost first, with the tokens of its JSON Pointer. It works in place, and change must not keep the tokens.
func Rewrite(schema jsonvalue.Object, change func(schema jsonvalue.Object, path []string) jsonvalue.Object) jsonvalue.Object {
	var rewrite func(v any, path ...string) any
	rewrite = func(v any, path ...string) any {
		schema, ok := v.(jsonvalue.Object)
		if !ok {
			return v
		}
		below := path // One array serves as the stack.
		for i, member := range schema {
			below = append(below[:len(path)], member.Key)
			// A keyword that the schema's draft lacks is a note. Its value holds maps, never Objects.
			switch Holds(member.Key) {
			case SchemaMap:
				named, _ := member.Value.(jsonvalue.Object)
				for j := range named {
					named[j].Value = rewrite(named[j].Value, append(below, named[j].Key)...)
				}
			case SchemaList:
				listed, _ := member.Value.([]any)
				for j := range listed {
					listed[j] = rewrite(listed[j], append(below, strconv.Itoa(j))...)
				}
			case OneSchema:
				schema[i].Value = rewrite(member.Value, below...)
			}
		}
		return change(schema, path)
	}
	return rewrite(schema).(jsonvalue.Object)
}
