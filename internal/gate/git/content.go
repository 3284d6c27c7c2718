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

// object returns what git stores under a name, with its id. Of a large one, it returns just enough
// to be refused as too large.
func (r *Repo) object(name string) (id string, content []byte, _ error) {
	err := r.ask(name+"\n", func(answer *bufio.Reader) error {
		var size int
		header, _ := answer.ReadString('\n')
		if _, err := fmt.Sscanf(header, "%s %d\n", &id, &size); err != nil {
			return fmt.Errorf("the object %s is not in this clone", name)
		}
		content = make([]byte, min(size, source.MaxBytes+1))
		if _, err := io.ReadFull(answer, content); err != nil {
			return err
		}
		_, err := answer.Discard(size - len(content) + len("\n"))
		return err
	}, "cat-file", "--batch=%(objectname) %(objectsize)")
	return id, content, err
}

func (v Version) stored() ([]byte, error) {
	_, content, err := v.in.repo.object(v.entry.id)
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

// conversions returns those of a file's attributes "filter" and "ident" that are set, with their values.
func (r *Repo) conversions(name string) map[string]string {
	asked, values := []string{"filter", "ident"}, map[string]string{}
	_ = r.ask(name+"\x00", func(answers *bufio.Reader) (err error) { // What git cannot tell is not set.
		for _, attribute := range asked {
			var value string
			for range 3 { // The name and the attribute come first.
				if value, err = answers.ReadString(0); err != nil {
					return err
				}
			}
			if value = strings.TrimSuffix(value, "\x00"); value != "unspecified" && value != "unset" {
				values[attribute] = value
			}
		}
		return nil
	}, append([]string{"check-attr", "-z", "--stdin"}, asked...)...)
	return values
}

// isConverted holds for a file whose text a checkout changes. Line ends and encodings leave the text as it is.
func (r *Repo) isConverted(name string) bool { return len(r.conversions(name)) > 0 }

// missingFilter names a file's filter if this clone cannot run it, which git passes over in silence.
func (r *Repo) missingFilter(name string) string {
	filter := r.conversions(name)["filter"]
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
