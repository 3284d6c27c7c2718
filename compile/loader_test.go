package compile_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/toolprobe/toolprobe/compile"
)

func writeFiles(t *testing.T, contents map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range contents {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func referringTo(addresses ...string) string {
	var args []string
	for i, address := range addresses {
		args = append(args, fmt.Sprintf("a%d: {$ref: %q}", i, address))
	}
	return "contract: v1\ntools: [{name: t, description: T., args: {" + strings.Join(args, ", ") + "}}]\n"
}

func TestOnlyFileFollowsReferences(t *testing.T) {
	contract := referringTo("types.yaml")
	writeFiles(t, map[string]string{"toolprobe.yaml": contract, "types.yaml": "\ufefftype: integer\r\nmaximum: 500\r\n"})
	followed, err := compile.File("toolprobe.yaml")
	if err != nil || !strings.Contains(string(followed.Tools()[0].Args), `"maximum":500`) {
		t.Errorf("File did not follow the reference: %v", err)
	}
	alone, err := compile.Bytes("toolprobe.yaml", []byte(contract))
	if err != nil || strings.Contains(string(alone.Tools()[0].Args), "maximum") {
		t.Errorf("Bytes read another file: %v", err)
	}
}

func TestLimitsCountAllFilesTogether(t *testing.T) {
	row := "[" + strings.Repeat("0,", 9999) + "0]"
	for limit, half := range map[string]string{
		"text":   `{"description": "` + strings.Repeat("x", 33<<20) + `"}`,
		"values": "type: array\nx-row: &row " + row + "\nx-rows: [" + strings.Repeat("*row,", 90) + "]\n",
	} {
		contents, names := map[string]string{}, []string{}
		for i := range map[string]int{"text": 2, "values": 6}[limit] {
			names = append(names, fmt.Sprintf("%d.yaml", i))
			contents[names[i]] = half
		}
		contents["all.yaml"] = referringTo(names...)
		contents["one.yaml"] = referringTo(names[0], "./"+names[0])
		writeFiles(t, contents)
		if _, err := compile.File("one.yaml"); err != nil {
			t.Errorf("one file, named twice, is past the limit of %s: %v", limit, err)
		}
		_, err := compile.File("all.yaml")
		if err == nil || !strings.Contains(err.Error(), "together have more "+limit+" than the limit") {
			t.Errorf("past the limit of %s, the error is %v", limit, err)
		}
	}
}
