package gate

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/compile/lint"
	"github.com/toolprobe/toolprobe/internal/base/opaque"
	"github.com/toolprobe/toolprobe/internal/gate/config"
	"github.com/toolprobe/toolprobe/internal/gate/sound"
	"github.com/toolprobe/toolprobe/internal/syntax/files"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// shownName is what findings call a file.
func shownName(file string) string {
	if file == Stdin {
		return "<stdin>"
	}
	return file
}

// Read returns a file's content, and the name that findings give it.
func (opts Options) Read(file string) (name string, data []byte, err error) {
	content, err := opts.Open(file)
	if err == nil {
		defer content.Close()
		data, err = source.ReadAll(content)
	}
	if err != nil {
		err = source.FileError(shownName(file), err)
	}
	return shownName(file), data, err
}

// sharingFiles returns options under which a file that several contracts refer to is parsed once.
func (opts Options) sharingFiles() Options {
	if opts.loader == nil {
		opts.loader = loaderOf(files.OnDisk(opts.Open))
	}
	return opts
}

// Load compiles a file or a folder. When it does not load, the error leads on to every fault that it has.
func (opts Options) Load(file string) (*compile.Contract, error) {
	return opts.load(file, opts.checked(file))
}

func (opts Options) load(file string, finish finisher) (*compile.Contract, error) {
	if file != Stdin && source.IsFolder(file) {
		return finish(opts.sharingFiles().loader.Folder(file, filepath.Clean(file)))
	}
	name := shownName(file)
	content, err := opts.Open(file)
	if err != nil {
		return nil, opts.pointToList(file, source.FileError(name, err))
	}
	defer content.Close()
	contract, err := finish(opts.sharingFiles().loader.PartialFrom(name, name, content))
	if err != nil && isProgram(file) {
		const advice = "toolprobe import -o toolprobe.yaml -- COMMAND"
		return nil, source.FileError(name,
			errors.New("this is a program; to read its tools, start it as an MCP server: "+advice))
	}
	return contract, err
}

func isProgram(file string) bool {
	return slices.Contains([]string{".py", ".ts", ".mts", ".js", ".mjs", ".cjs", ".go"}, filepath.Ext(file))
}

// compile takes the file whose configuration applies, and the name to show.
func (opts Options) compile(file, name string, data []byte) (*compile.Contract, error) {
	return opts.checked(file)(opts.sharingFiles().loader.Partial(name, name, data))
}

// A finisher makes a whole contract, or an error, of one that may be partial.
type finisher func(*compile.Contract, error) (*compile.Contract, error)

// asBaseline is the finisher of an old version, which is not linted.
func asBaseline(contract *compile.Contract, err error) (*compile.Contract, error) {
	if err != nil {
		return nil, err
	}
	return contract, nil
}

// checked is the finisher of a version that is checked under the configuration of file.
func (opts Options) checked(file string) finisher {
	return func(contract *compile.Contract, err error) (*compile.Contract, error) {
		return opts.finish(file, contract, err)
	}
}

func (opts Options) finish(file string, contract *compile.Contract, err error) (*compile.Contract, error) {
	if contract == nil {
		return nil, err
	}
	if opts.AssertsFormats {
		contract = new(compile.Contract(opaque.Wrap(modelOf(contract).AssertingFormats())))
	}
	// A command that finds no fault has no need of the configuration, and is not stopped by a slip in it.
	configuration := sync.OnceValues(func() (*config.File, error) { return opts.configFor(file) })
	modelOf(contract).Review = func(f diag.Finding) (diag.Finding, error) {
		settings, err := configuration()
		if err != nil {
			return f, err
		}
		return settings.For(file, nil).Review(f, opts.today()), nil
	}
	if first, ok := errors.AsType[*diag.Error](err); ok {
		return nil, opts.withLintFaults(first, contract)
	}
	return contract, nil
}

// withLintFaults adds what lint finds in the rest of a contract to the errors that kept it from loading.
func (opts Options) withLintFaults(first *diag.Error, rest *compile.Contract) error {
	var faults []diag.Error
	var findings []diag.Finding
	told := map[diag.Position]bool{}
	for fault := first; fault != nil; fault = fault.Next {
		told[fault.Position], faults = true, append(faults, *fault)
	}
	all := lint.Check(rest, lint.Options{})
	for i, f := range all {
		f, _ = modelOf(rest).Review(f) // A faulty configuration can wait its turn.
		all[i] = f
		isSerious := f.Severity == diag.SeverityError || f.Severity == diag.SeverityWarning
		if !told[f.Position] && f.Accepted == nil && isSerious {
			findings = append(findings, f)
		}
	}
	if opts.Rest != nil {
		opts.Rest(findings)
		return first
	}
	if opts.unloaded != nil {
		opts.unloaded(all)
	}
	for _, f := range findings {
		cause := fmt.Sprintf("%s (%s %s)", inOneLine(f), f.Severity, f.Code)
		faults = append(faults, diag.Error{Position: f.Position, Cause: cause})
	}
	return source.Chain(faults)
}

// LoadToServe is Load for the mock, which needs a contract that is sound enough to build on.
func (opts Options) LoadToServe(file string) (*compile.Contract, error) {
	contract, err := opts.Load(file)
	if err != nil {
		return nil, err
	}
	return contract, refuseUnsound(contract, sound.Building)
}

func refuseUnsound(contract *compile.Contract, use sound.Use) error {
	obstacles, err := sound.Obstacles(modelOf(contract), lint.Check(contract, lint.Options{}), use)
	if len(obstacles) == 0 {
		return err
	}
	first := obstacles[0]
	cause := inOneLine(first) + "; run 'toolprobe lint' and mend its errors first"
	return &diag.Error{Position: first.Position, Cause: cause}
}

func inOneLine(f diag.Finding) string {
	return strings.Join(append([]string{f.Message}, f.Details...), "; ")
}

// Failures are the errors of several files that did not load.
type Failures []error

func (f Failures) Error() string { return errors.Join(f...).Error() }

// Unwrap lets a caller of the public API find a *diag.Error among them.
func (f Failures) Unwrap() []error { return f }

func allOf(errs ...error) error {
	failures := slices.DeleteFunc(errs, func(err error) bool { return err == nil })
	switch len(failures) {
	case 0:
		return nil
	case 1:
		return failures[0]
	}
	return Failures(failures)
}
