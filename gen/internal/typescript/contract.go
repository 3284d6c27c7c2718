package typescript

import (
	"fmt"
	"strings"

	"github.com/toolprobe/toolprobe/gen/internal/typemodel"
	"github.com/toolprobe/toolprobe/internal/jsonschema/sample"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// contractModule holds the contract as data.
func (e emitter) contractModule() string {
	var out strings.Builder
	if e.model.DropsNulls() {
		out.WriteString(`import { droppingNulls } from "./support-nulls.js";` + "\n")
	}
	out.WriteString(`import { Spec } from "./support-tool.js";` + "\n\n")
	out.WriteString("/** What a model should be told of the tools as a whole. It may be empty. */\n")
	out.WriteString("export const instructions: string = " + quote(e.model.Instructions) + ";\n\n")
	out.WriteString("export const specs: readonly Spec[] = [\n")
	for _, tool := range e.model.Tools {
		out.WriteString("  new Spec({\n")
		e.writeToolData(&out, tool)
		out.WriteString("  }),\n")
	}
	return out.String() + "];\n"
}

func (e emitter) writeToolData(out *strings.Builder, tool typemodel.Tool) {
	const margin = indent + indent
	entry := func(key, value string) {
		out.WriteString(margin + key + ": " + strings.ReplaceAll(value, "\n", "\n"+margin) + ",\n")
	}
	entry("name", quote(tool.Name))
	entry("method", quote(e.names.tools[tool.Name].method.Name))
	entry("definition", jsonText(string(jsonvalue.Indent(tool.Offer.Definition))))
	if tool.Offer.IsStrict {
		entry("strict", "true")
	}
	if tool.Offer.Nulls != nil {
		entry("undo", "droppingNulls("+jsonText(tool.Offer.Nulls.JSON())+")")
	}
	entry("args", jsonText(jsonvalue.String(checkable(tool.Args()))))
	if output := tool.Output(); output == nil {
		entry("mockSuccess", jsonText(`""`))
	} else {
		entry("output", jsonText(jsonvalue.String(checkable(output))))
		if result, ok := sample.Result(output, tool.MockSuccess); ok {
			entry("mockSuccess", jsonText(jsonvalue.String(result)))
		}
	}
	var failures strings.Builder
	for _, failure := range tool.MockErrors {
		fmt.Fprintf(&failures, "  { name: %s, response: %s, expectedRecovery: %s },\n",
			quote(failure.Name), jsonText(jsonvalue.String(failure.Response)), quote(failure.RecoveryText()))
	}
	if failures.Len() > 0 {
		entry("mockErrors", "[\n"+failures.String()+"]")
	}
}
