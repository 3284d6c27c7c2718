package git

import (
	"archive/tar"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// Load gives the version's content to load, in the first form that load takes: as a checkout would write it
// today, as it is stored, or as a checkout wrote it then. Those differ where a filter was added or removed since.
func (v Version) Load(load func(content []byte) error) error {
	forms := []func() ([]byte, error){v.stored, v.archived}
	if v.in.repo.isConverted(v.entry.name) {
		forms = slices.Insert(forms, 0, v.filtered)
	}
	var failure error
	var tried []byte
	for _, form := range forms {
		content, err := form()
		if err == nil && (failure == nil || !bytes.Equal(content, tried)) {
			tried, err = content, load(content)
			if err == nil {
				return nil
			}
		}
		if failure == nil {
			failure = err
		}
	}
	if cause := v.in.repo.missingFilter(v.entry.name); cause != "" {
		return fmt.Errorf("%w; %s", failure, cause)
	}
	return failure
}

// read returns a command's output, or just enough of it to be refused as too large.
func (r *Repo) read(use func(io.Reader) ([]byte, error), args ...string) ([]byte, error) {
	cmd := r.command("", args...)
	var complaint strings.Builder
	cmd.Stderr = &complaint
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	content, err := use(out)
	if len(content) > source.MaxBytes {
		_ = out.Close() // Or git would wait to write the rest.
	} else {
		_, _ = io.Copy(io.Discard, out)
	}
	if failure := cmd.Wait(); failure != nil && len(content) <= source.MaxBytes {
		lines := strings.Split(strings.TrimSpace(complaint.String()), "\n")
		return nil, fmt.Errorf("git %s: %s", args[0], strings.TrimPrefix(lines[len(lines)-1], "fatal: "))
	}
	return content, err
}

// An object is what git stores under an id. Of a large one, it holds just enough to be refused as too large.
type object struct {
	id      string
	content []byte
}

var objects = question[object]{
	args: []string{"cat-file", "--batch=%(objectname) %(objectsize)"}, end: "\n",
	read: func(answers *bufio.Reader) (o object, _ error) {
		var size int
		header, _ := answers.ReadString('\n')
		if _, err := fmt.Sscanf(header, "%s %d\n", &o.id, &size); err != nil {
			return o, errors.New("an object is not in this clone")
		}
		o.content = make([]byte, min(size, source.MaxBytes+1))
		if _, err := io.ReadFull(answers, o.content); err != nil {
			return o, err
		}
		_, err := answers.Discard(size - len(o.content) + len("\n"))
		return o, err
	},
}

// ReadAhead gets the files ready that a commit has under paths from the current folder, to be loaded once each.
func (f *File) ReadAhead(c Commit, paths []string) {
	var ids, names []string
	for _, path := range paths {
		name, _ := f.relative(filepath.Join(f.here(), path))
		if version, err := f.lookUp(c, name); err == nil && version.in.repo == f.Repo {
			ids, names = append(ids, version.entry.id), append(names, version.entry.name)
		}
	}
	objects.askAhead(f.Repo, ids)
	conversions.askAhead(f.Repo, names)
}

func (v Version) stored() ([]byte, error) {
	blob, err := objects.ask(v.in.repo, v.entry.id)
	if err != nil { // A partial clone lists files that it has not fetched.
		const format = "the content of %s at %s is not in this clone; fetch it with 'git fetch --refetch --no-filter'"
		return nil, fmt.Errorf(format, v.Path, v.in.ref)
	}
	return blob.content, nil
}

func (v Version) filtered() ([]byte, error) {
	content, err := v.in.repo.read(source.ReadAll, "cat-file", "--filters", "--path="+v.entry.name, v.entry.id)
	if err != nil {
		return nil, fmt.Errorf("cannot pass %s at %s through its filter: %w", v.Path, v.in.ref, err)
	}
	return content, nil
}

// archived is the one way in which every git applies the attributes of a commit, and not those of the work tree.
func (v Version) archived() ([]byte, error) {
	return v.in.repo.read(func(archive io.Reader) ([]byte, error) {
		for files := tar.NewReader(archive); ; {
			header, err := files.Next()
			if err != nil {
				return nil, err
			}
			if header.Name == v.entry.name {
				return source.ReadAll(files)
			}
		}
	}, "archive", "--format=tar", v.in.id, "--", v.entry.name)
}

// conversions asks for those of a file's attributes "filter" and "ident" that are set, with their values.
var conversions = question[map[string]string]{
	args: []string{"check-attr", "-z", "--stdin", "filter", "ident"}, end: "\x00",
	read: func(answers *bufio.Reader) (map[string]string, error) {
		values := map[string]string{}
		for range 2 {
			var record [3]string // The name, the attribute and its value.
			for i := range record {
				field, err := answers.ReadString(0)
				if err != nil {
					return nil, err
				}
				record[i] = strings.TrimSuffix(field, "\x00")
			}
			if value := record[2]; value != "unspecified" && value != "unset" {
				values[record[1]] = value
			}
		}
		return values, nil
	},
}

// isConverted holds for a file whose text a checkout changes. Line ends and encodings leave the text as it is.
func (r *Repo) isConverted(name string) bool {
	set, _ := conversions.ask(r, name) // What git cannot tell is not set.
	return len(set) > 0
}

// missingFilter names a file's filter if this clone cannot run it, which git passes over in silence.
func (r *Repo) missingFilter(name string) string {
	set, _ := conversions.ask(r, name)
	filter := set["filter"]
	if filter == "" {
		return ""
	}
	for _, way := range []string{"smudge", "process"} {
		if program, _ := r.line("config", "filter."+filter+"."+way); program != "" {
			return ""
		}
	}
	return fmt.Sprintf("git keeps the file through the filter %q, which is not configured in this clone", filter)
}
