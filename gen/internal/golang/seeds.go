package golang

import "strconv"

// The suffix of an identifier that collides is a hash of one of these seeds.
// Generated identifiers are promised for good, so not a character of them may change.

func toolConstantSeed(tool string) string { return "<nil> " + strconv.Quote(tool) }

func constantSeed(typeName string, value any) string { return typeName + " " + literal(value) }

func fieldSeed(name string) string { return strconv.Quote(name) }
