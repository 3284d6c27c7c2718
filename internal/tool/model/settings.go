package model

// These turn on a contract's "formats" and "unknown_args".
const (
	Assert = "assert"
	Reject = "reject"
)

// Choices returns what each of those keys may be.
func Choices(key string) []string {
	if key == "formats" {
		return []string{Assert, "annotate"}
	}
	return []string{Reject, "allow"}
}
