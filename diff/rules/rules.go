// Package rules declares the rules of package diff, each in a file of its own.
package rules

import "embed"

// Files holds CODE.txtar for each rule. The archive's comment is YAML with the rule's
// severity and explanation, and its files are an example. The format is not stable.
//
//go:embed *.txtar
var Files embed.FS
