package report

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
)

// forCI makes a format name files as CI services want them, even when the job runs in a sub-folder.
func forCI(write func(io.Writer, *Report) error) func(io.Writer, *Report) error {
	return func(w io.Writer, r *Report) error {
		r.renameFiles(fromCheckoutRoot)
		return write(w, r)
	}
}

func fromCheckoutRoot(file string) string {
	root := cmp.Or(os.Getenv("GITHUB_WORKSPACE"), os.Getenv("CI_PROJECT_DIR"), ".")
	root, _ = filepath.Abs(root)
	absolute, _ := filepath.Abs(file)
	if name, err := filepath.Rel(root, absolute); err == nil && filepath.IsLocal(name) {
		file = name
	}
	return filepath.ToSlash(file)
}

// renameFiles gives the files of the findings other names.
func (r *Report) renameFiles(rename func(file string) string) {
	for i := range r.Findings {
		f := &r.Findings[i]
		f.File = rename(f.File)
		if f.Contract != "" {
			f.Contract = rename(f.Contract)
		}
		for j := range f.Related {
			f.Related[j].File = rename(f.Related[j].File)
		}
		for j := range f.Fixes {
			f.Fixes[j].File = rename(f.Fixes[j].File)
		}
	}
}
