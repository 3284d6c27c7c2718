// Package facts holds what a finding knows beyond its public fields. Gates and
// reports read these, so that no code has to take a path or a message apart.
package facts

// Facts ride on a finding.
type Facts struct {
	Path Path
	// OnCalls is set when the finding is about what callers send.
	OnCalls bool
	// IsInherited is set when ToolProbe 0.1.0 had the finding's rule.
	IsInherited bool
	// Gone is set when the finding is about something that only the old file has.
	Gone bool
	// BeforeWidth completes the finding's old position to a span.
	BeforeWidth int
	// Unusable is set on a fault that leaves a tool without a schema that code could hold calls to.
	Unusable bool
	// Under is the id of the removal of a renamed tool, on what was found by comparing it with its
	// successor. Calls to the old name fail anyway, so an approval of the removal covers these too.
	Under string
	// FingerprintAt is set on a change in a recursive schema. It returns the fingerprint that the change has when it is
	// reported at another path, as the release did, and "" for a path that is not a longer way
	// through the same argument.
	FingerprintAt func(path string) string
	// Outward is set on a reference that fails to lead into another file. It is the reference as written.
	Outward string
	// Qualifier says which values at the path are meant, where that is not all of them.
	Qualifier string
	// Witness is the witness for people: whole, or cut anywhere but at the part in question.
	Witness string
	// WasSent is set when the witness is a call that a live server was given.
	WasSent bool
	Edit    Edit
}

// An Edit is a finding as a reviewer would list it, whichever tool it is in.
// The findings of one cause are made by one edit, or by several that belong together.
type Edit struct {
	// Key is equal for the findings that one edit makes in several places.
	Key string
	// Follows marks a finding that only results from another of its cause.
	Follows bool
	// Subject names what was edited, unless Text does. It is a definition, a property or empty.
	Subject string
	Text    string
	// Several follows the count of such edits, as in "5 arguments removed".
	Several string
	// Item stands for the edit in a list of several. Without one, the list has each Text.
	Item string
	// Into is the tool that has taken over the job of a removed one.
	Into string
	// Said holds those of the finding's details that Text says already.
	Said []string
}
