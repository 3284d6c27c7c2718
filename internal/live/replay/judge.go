package replay

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/jsonschema/validate"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// maxOverruns bounds how often one schema may run into a limit, since each time costs a second or more.
const maxOverruns = 3

var errGivenUp = fmt.Errorf("the schema was given up, at the limit of %d checks that could not finish", maxOverruns)

// A judge holds the many values of a log to a few schemas. Its zero value is ready.
type judge struct {
	atlas     shape.Atlas
	validator validate.Validator
	overruns  map[*canon.Schema]int
}

func (j *judge) problems(s *canon.Schema, v any) ([]validate.Problem, error) {
	if j.overruns[s] >= maxOverruns {
		return nil, errGivenUp
	}
	problems, err := j.validator.Problems(s, v)
	if err != nil {
		if j.overruns == nil {
			j.overruns = map[*canon.Schema]int{}
		}
		j.overruns[s]++
	}
	return problems, err
}

// undeclared applies the convention that diff assumes of callers: they send what is declared.
func (j *judge) undeclared(tool *model.Tool, args any) []validate.Problem {
	isClosed := func(v *shape.Variant, isRoot bool) bool { return isRoot || v.DeclaresAny() }
	return j.atlas.Of(tool.Args()).Undeclared(args, isClosed, &j.validator)
}

// pathOf names the place of a problem. It leaves out indexes and the keys of maps, which
// are the log's own data, so the same fault in any entry is one finding.
func (j *judge) pathOf(problem validate.Problem, root *canon.Schema, value any) (path string) {
	place := j.atlas.Merge(j.atlas.Of(root))
	for i, token := range problem.Path {
		all := place.Variants()[0]
		list, _ := value.([]any)
		if index, err := strconv.Atoi(token); err == nil && index >= 0 && index < len(list) {
			path, place, value = path+"[]", all.Item(index), list[index]
			continue
		}
		isStray := i == len(problem.Path)-1 && (problem.Keyword == "undeclared" || problem.Keyword == "false") && !all.HasPatterns()
		if isStray || slices.Contains(all.Keys(), token) {
			path += "." + token
		} else {
			path += ".*"
		}
		object, _ := value.(map[string]any)
		place, value = all.Property(token), object[token]
	}
	return path
}
