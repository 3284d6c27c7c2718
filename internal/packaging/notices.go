package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// notices gathers the licence files of each module that is linked into a platform's binary.
func (r release) notices(p platform) (file, error) {
	const nameAndFolder = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}{{"\t"}}{{.Dir}}{{end}}{{end}}`
	listing, err := output(r.root, p.settings(), "go", "list", "-deps", "-f", nameAndFolder, mainPackage)
	if err != nil {
		return file{}, err
	}
	// Go's own file is not read, since Debian and Homebrew move it out of GOROOT.
	text := []byte("The toolprobe binary includes the software below, and Go's runtime and standard library,\n" +
		"which have the same notices as golang.org/x/sys.\n")
	for _, module := range slices.Compact(slices.Sorted(strings.SplitSeq(listing, "\n"))) {
		name, dir, _ := strings.Cut(module, "\t")
		files, err := readFiles(os.DirFS(dir), "L[Ii][Cc][Ee][Nn][CScs][Ee]*", "COPYING*", "NOTICE*", "PATENTS*")
		if err != nil || files == nil {
			return file{}, fmt.Errorf("the licence of %s cannot be read from %s", name, dir)
		}
		for _, f := range files {
			text = fmt.Appendf(text, "\n==== %s: %s\n\n%s", name, f.name, f.content)
		}
	}
	return file{"THIRD_PARTY_NOTICES", plain, text}, nil
}
