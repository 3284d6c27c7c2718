package diff_test

import (
	"encoding/json"
	"testing"

	"github.com/toolprobe/toolprobe/diff"
)

func TestInclusionIsReadFromJSON(t *testing.T) {
	var answer diff.Inclusion
	if err := json.Unmarshal([]byte(`{"verdict":"no"}`), &answer); err != nil || answer.Verdict != diff.No {
		t.Errorf("got %v, %v", answer.Verdict, err)
	}
	if err := json.Unmarshal([]byte(`{"verdict":"maybe"}`), &answer); err == nil {
		t.Error("took an unknown verdict")
	}
}
