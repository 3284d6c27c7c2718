package main

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
)

func TestCommittedFilesAreCurrent(t *testing.T) {
	t.Chdir("../..")
	files, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range files {
		if got, err := os.ReadFile(path); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is stale; run go generate ./schema (%v)", path, err)
		}
	}
}

func TestEveryFieldAndKeywordIsDescribed(t *testing.T) {
	t.Chdir("../..")
	meta, err := contractSchema()
	if err != nil {
		t.Fatal(err)
	}
	meta.Definitions["Contract"] = meta
	for name, object := range meta.Definitions {
		if object.Properties == nil {
			continue
		}
		for key, field := range object.Properties.FromOldest() {
			if field.Description == "" {
				t.Errorf("%s.%s has no description", name, key)
			}
		}
	}
	if described := slices.Sorted(meta.Definitions["SchemaObject"].Properties.KeysFromOldest()); !slices.Equal(described, canon.Keywords()) {
		t.Errorf("the meta-schema has the keywords\n%v\nand the reader\n%v", described, canon.Keywords())
	}
}
