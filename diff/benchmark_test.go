package diff_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/diff"
)

var changesFile = flag.String("changes", "", `JSON Lines of {"old": TOOL, "new": TOOL} in MCP's form, to time in place of the example`)

func changedTools(b *testing.B) (pairs [][2]*compile.Contract) {
	must := func(contract *compile.Contract, err error) *compile.Contract {
		if err != nil {
			b.Fatal(err)
		}
		return contract
	}
	if *changesFile == "" {
		return append(pairs, [2]*compile.Contract{must(compile.File("../examples/toolprobe.yaml")), must(compile.File("../examples/changed.yaml"))})
	}
	data, err := os.ReadFile(*changesFile)
	if err != nil {
		b.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		var change struct{ Old, New json.RawMessage }
		if err := json.Unmarshal(line, &change); err != nil {
			b.Fatal(err)
		}
		list := func(tool []byte) *compile.Contract {
			return must(compile.Bytes("tools.json", fmt.Appendf(nil, "[%s]", tool)))
		}
		pairs = append(pairs, [2]*compile.Contract{list(change.Old), list(change.New)})
	}
	return pairs
}

// BenchmarkChangedTool times the whole diff of one tool, witnesses and their confirmation included.
func BenchmarkChangedTool(b *testing.B) {
	pairs := changedTools(b)
	var times []time.Duration
	for b.Loop() {
		for _, versions := range pairs {
			start := time.Now()
			diff.Compare(versions[0], versions[1], diff.Options{})
			times = append(times, time.Since(start))
		}
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "ms-median")
	b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "ms-p99")
}
