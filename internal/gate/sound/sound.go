// Package sound decides whether a contract is sound enough for a command.
// It stands apart from the gate so that package gen can ask too.
package sound

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// A Use is what a command does with a contract.
type Use uint8

const (
	// Judging holds traffic to it. That can do without the parts that are faulty, if the user says so.
	Judging Use = iota
	// Building generates, exports or serves it. That needs a schema for each tool, whatever the user says.
	Building
)

// Obstacles returns those of a contract's faults that stop a use, as errors. A fault that the
// configuration approves, lowers or turns off stops Building only when it leaves no usable schema.
func Obstacles(contract *model.Contract, faults []diag.Finding, use Use) (obstacles []diag.Finding, err error) {
	for _, fault := range faults {
		// A team that is strict in its gate has not asked for its builds to fail.
		if use == Building && fault.Severity != diag.SeverityError {
			continue
		}
		reviewed := fault
		if contract.Review != nil {
			if reviewed, err = contract.Review(fault); err != nil {
				return nil, err
			}
		}
		switch {
		case reviewed.Severity == diag.SeverityError && reviewed.Accepted == nil:
			obstacles = append(obstacles, reviewed)
		case use == Building && finding.Facts(fault).Unusable:
			const why = "the configuration lets this pass, but it leaves no usable schema"
			fault.Details = append(slices.Clip(fault.Details), why)
			obstacles = append(obstacles, fault)
		}
	}
	return obstacles, nil
}
