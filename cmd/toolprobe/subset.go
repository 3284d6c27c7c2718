package main

import (
	"bytes"

	"github.com/spf13/cobra"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/diff"
	"github.com/toolprobe/toolprobe/internal/gate/report"
)

const exitUnknown exitStatus = 3

func newSubsetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "subset A B",
		Short: "Decide whether one JSON Schema includes another",
		Long: `Subset decides whether B accepts every value that A does. It is plain inclusion
of two JSON Schemas, in JSON or YAML, with none of diff's conventions for tools.

Exit status: 0 yes, 1 no, 2 could not read a schema, 3 unknown.`,
		Example: `  toolprobe subset order.v1.json order.v2.json
  toolprobe subset a.yaml b.yaml --format json`,
		Args: takes(2, 2),
	}
	format := addChoice(cmd, "format", "the answer's `FORMAT`", "text", "json")
	cmd.RunE = func(cmd *cobra.Command, files []string) (err error) {
		var schemas [2]diff.Schema
		for i, file := range files {
			if schemas[i].File, schemas[i].Data, err = loader(cmd).Read(file); err != nil {
				return err
			}
		}
		answer, err := diff.SubsetWith(compile.NewLoader(), schemas[0], schemas[1])
		if err != nil {
			return err
		}
		var out bytes.Buffer
		if format.value == "json" {
			err = report.EncodeJSON(&out, answer)
		} else {
			out.WriteString(report.Inclusion(answer, schemas[0].File, schemas[1].File))
		}
		if err == nil {
			err = writeOutput(cmd, "", out.Bytes())
		}
		if err != nil {
			return err
		}
		return map[diff.Verdict]error{diff.No: exitFindings, diff.Unknown: exitUnknown}[answer.Verdict]
	}
	return cmd
}
