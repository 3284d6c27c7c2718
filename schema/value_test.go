package schema_test

import (
	"encoding/json"
	"testing"

	"github.com/toolprobe/toolprobe/schema"
)

func TestContractComesBackFromJSON(t *testing.T) {
	const text = `{"contract":"v1","tools":[{"name":"t","description":"T.","args":{"z":"string","a":{"maximum":12345678901234567890}},"mock_success":{"n":1}}]}`
	var contract schema.Contract
	if err := json.Unmarshal([]byte(text), &contract); err != nil {
		t.Fatal(err)
	}
	if again, err := json.Marshal(contract); err != nil || string(again) != text {
		t.Errorf("got %s, %v", again, err)
	}
}
