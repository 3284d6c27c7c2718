package eval

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/base/atomicfile"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

const cassetteFormat = "v1"

// A manifest has a digest for each part of the requests, by its name, so that a stale cassette can say what changed.
type manifest struct {
	Cassette string            `json:"cassette"`
	Provider string            `json:"provider"`
	Model    string            `json:"model"`
	Parts    map[string]string `json:"parts"`
}

// toolList is the part that covers the tools' names and order.
const toolList = "the list of tools"

// An answer is the reply to one run of one request.
type answer struct {
	Model string `json:"model"`
	// About is for whoever reviews the file.
	About string `json:"about"`
	answerKey
	Reply json.RawMessage `json:"reply"`
}

type answerKey struct {
	Request string `json:"request"`
	Run     int    `json:"run"`
}

// A cassette holds manifests and answers, one to a line of its file. It has no address and no header.
type cassette struct {
	// path is "" for one that lasts for the run only.
	path      string
	manifests []manifest
	answers   map[answerKey]answer
	// log is set from the first new answer on.
	log *atomicfile.Log
}

func loadCassette(path string) (*cassette, error) {
	c := &cassette{path: path, answers: map[answerKey]answer{}}
	if path == "" {
		return c, nil
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	} else if err != nil {
		return nil, source.FileError(path, err)
	}
	defer file.Close()
	text := &io.LimitedReader{R: source.Decode(file)}
	for lines, number := bufio.NewReader(text), 1; ; number++ {
		text.N = source.MaxBytes + 1
		line, err := lines.ReadBytes('\n')
		isLast := errors.Is(err, io.EOF)
		switch {
		case err != nil && !isLast:
			return nil, source.FileError(path, err)
		case len(line) > source.MaxBytes:
			return nil, fmt.Errorf("%s:%d: the line is longer than the limit of %d MiB", path, number, source.MaxBytes>>20)
		}
		isTorn := c.manifests != nil && isLast // A run was killed as it wrote.
		if err := c.read(line); err != nil && !isTorn {
			return nil, fmt.Errorf("%s:%d: %w", path, number, err)
		}
		if isLast {
			return c, nil
		}
	}
}

func (c *cassette) read(line []byte) error {
	var a answer
	var m manifest
	switch {
	case len(bytes.TrimSpace(line)) == 0:
	case json.Unmarshal(line, &a) == nil && a.Request != "" && a.Reply != nil:
		c.answers[a.answerKey] = a
	case bytes.HasPrefix(bytes.TrimSpace(line), []byte("<<<<<<< ")):
		return errors.New("this is a merge conflict; keep the lines of both sides, and run with --update-cassette")
	case bytes.IndexByte(line, 0) >= 0:
		return errors.New("the line holds a NUL byte, as UTF-16 without a byte-order mark does; save the file as UTF-8")
	case bytes.Contains(line, []byte("}\r{")):
		return errors.New("the file's lines end with CR alone; save it with LF or CRLF")
	case json.Unmarshal(line, &m) != nil || m.Cassette == "":
		return errors.New("this is no line of a cassette")
	case m.Cassette != cassetteFormat:
		return fmt.Errorf("the cassette is %s, but this toolprobe reads %q", spell.Quote(m.Cassette), cassetteFormat)
	default:
		c.note(m)
	}
	return nil
}

func (c *cassette) note(m manifest) {
	m.Cassette = cassetteFormat
	if c.manifests == nil || c.changesTo(m) != nil {
		c.manifests = append(c.manifests, m)
	}
}

// changesTo says how a manifest differs from the likest that was recorded. It is nil for a new cassette.
func (c *cassette) changesTo(now manifest) (fewest []string) {
	for i, old := range c.manifests {
		if changes := now.changesFrom(old); i == 0 || len(changes) < len(fewest) {
			fewest = changes
		}
	}
	return fewest
}

func (m manifest) changesFrom(old manifest) (changes []string) {
	if old.Provider != m.Provider {
		return []string{"the provider was " + spell.Quote(old.Provider)}
	}
	for name, digest := range m.Parts {
		if was, had := old.Parts[name]; !had {
			changes = append(changes, name+" is new")
		} else if was != digest && name != toolList {
			changes = append(changes, name+" changed")
		}
	}
	for name := range old.Parts {
		if m.Parts[name] == "" {
			changes = append(changes, name+" is gone")
		}
	}
	if changes == nil && old.Parts[toolList] != m.Parts[toolList] {
		changes = []string{"the order of the tools changed"}
	}
	if old.Model != m.Model {
		changes = append(changes, "the model was "+spell.Quote(old.Model))
	}
	slices.Sort(changes)
	return changes
}

// add writes an answer at once, so that a run that is stopped has lost none.
func (c *cassette) add(a answer) (err error) {
	if c.path != "" && c.log == nil {
		if err = c.save(); err == nil {
			c.log, err = atomicfile.OpenLog(c.path)
		}
	}
	if c.log != nil {
		_, err = c.log.Write(lineOf(a))
	}
	if err == nil {
		c.answers[a.answerKey] = a
	}
	return err
}

// close puts the file in order if it has grown.
func (c *cassette) close() error {
	if c.log == nil {
		return nil
	}
	return cmp.Or(c.log.Close(), c.save())
}

// prune drops what a model was asked that is not among requests, and the manifests that went with that.
func (c *cassette) prune(current []manifest, requests map[string]bool) error {
	name := current[0].Model
	maps.DeleteFunc(c.answers, func(key answerKey, a answer) bool { return a.Model == name && !requests[key.Request] })
	c.manifests = slices.DeleteFunc(c.manifests, func(m manifest) bool { return m.Model == name })
	for _, m := range current {
		c.note(m)
	}
	return c.save()
}

func (c *cassette) save() error {
	var content []byte
	for _, m := range c.manifests {
		content = append(content, lineOf(m)...)
	}
	for _, a := range slices.SortedFunc(maps.Values(c.answers), func(a, b answer) int {
		return cmp.Or(strings.Compare(a.Model, b.Model), strings.Compare(a.About, b.About), a.Run-b.Run,
			strings.Compare(a.Request, b.Request))
	}) {
		content = append(content, lineOf(a)...)
	}
	return atomicfile.Write(c.path, content)
}

func lineOf[Line manifest | answer](line Line) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(line) // A reply has been read as JSON before it gets here.
	return text.Bytes()
}
