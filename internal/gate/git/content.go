package git

import (
	"archive/tar"
	"bufio"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// Load gives the version's content to load, in the first form that load takes: as a checkout would write it
// today, as it is stored, or as a checkout wrote it then. Those differ where a filter was added or removed since.
func (v Version) Load(load func(content []byte) error) error {
	forms := []func() ([]byte, error){v.stored, v.archived}
	if v.in.repo.converted([]string{v.entry.name})[v.entry.name] {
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

func (v Version) stored() ([]byte, error) {
	content, err := v.in.repo.read(source.ReadAll, "cat-file", "blob", v.entry.id)
	if err != nil { // A partial clone lists files that it has not fetched.
		const format = "the content of %s at %s is not in this clone; fetch it with 'git fetch --refetch --no-filter'"
		return nil, fmt.Errorf(format, v.Path, v.in.ref)
	}
	return content, nil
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

// attributes maps each name that has one of the attributes set to its value.
func (r *Repo) attributes(names []string, attributes ...string) map[string]string {
	input := strings.Join(names, "\x00")
	records, _ := r.records(input, append([]string{"check-attr", "-z", "--stdin"}, attributes...)...)
	values := map[string]string{}
	for record := range slices.Chunk(records, 3) {
		if value := record[len(record)-1]; value != "unspecified" && value != "unset" {
			values[record[0]] = value
		}
	}
	return values
}

// converted returns those of names whose text a checkout changes. Line ends and encodings leave the text as it is.
func (r *Repo) converted(names []string) map[string]bool {
	converted := map[string]bool{}
	for name := range r.attributes(names, "filter", "ident") {
		converted[name] = true
	}
	return converted
}

// missingFilter names a file's filter if this clone cannot run it, which git passes over in silence.
func (r *Repo) missingFilter(name string) string {
	filter := r.attributes([]string{name}, "filter")[name]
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

// eachStored gives the stored content of many entries to use, through one process.
// It leaves out those that are missing or too large.
func (r *Repo) eachStored(entries []entry, use func(index int, content []byte)) {
	var ids strings.Builder
	for _, e := range entries {
		ids.WriteString(e.id + "\n")
	}
	cmd := r.command(ids.String(), "cat-file", "--batch=%(objectsize)")
	pipe, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		return
	}
	out := bufio.NewReader(pipe)
	for i := range entries {
		var size int64
		header, _ := out.ReadString('\n')
		if _, err := fmt.Sscanf(header, "%d\n", &size); err != nil {
			continue
		}
		object := io.LimitReader(out, size+1)
		if size <= source.MaxBytes {
			content := make([]byte, size)
			if _, err := io.ReadFull(object, content); err == nil {
				use(i, content)
			}
		}
		_, _ = io.Copy(io.Discard, object)
	}
	_ = cmd.Wait() // The caller knows what it did not get.
}
