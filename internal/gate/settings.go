package gate

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/base/lazy"
	"github.com/toolprobe/toolprobe/internal/gate/config"
	"github.com/toolprobe/toolprobe/internal/gate/report"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// configFolders are where a file's configuration is looked for, in order.
func configFolders(file string) []string { return slices.Compact([]string{folderAround(file), "."}) }

// folderAround is also right for a folder of tools that is named with a slash at its end.
func folderAround(file string) string { return filepath.Dir(filepath.Clean(file)) }

// configFor returns the configuration that applies to a file. A new one goes beside the file.
func (opts Options) configFor(file string) (*config.File, error) {
	if opts.config != nil {
		return opts.config, nil
	}
	if opts.Config != "" {
		return opts.readConfig(opts.Config, opts.Accept != nil)
	}
	for _, folder := range configFolders(file) {
		if found, err := opts.configIn(folder); found != nil || err != nil {
			return found, err
		}
	}
	if !source.Exists(file) {
		return &config.File{Path: config.FileName}, nil
	}
	if path := opts.listerOf(file); path != "" {
		return opts.configIn(filepath.Dir(path))
	}
	return &config.File{Path: filepath.Join(folderAround(file), config.FileName)}, nil
}

// configIn returns nil for a folder that has none.
func (opts Options) configIn(folder string) (found *config.File, _ error) {
	for _, name := range config.FileNames() {
		one, err := opts.readConfig(filepath.Join(folder, name), true)
		switch {
		case err != nil:
			return nil, err
		case one.Exists && found != nil:
			const format = "both %s and %s are there; merge them, or name one with --config"
			return nil, fmt.Errorf(format, found.Path, one.Path)
		case one.Exists:
			found = one
		}
	}
	return found, nil
}

func (opts Options) readConfig(path string, mayBeMissing bool) (*config.File, error) {
	wasThere := source.Exists(path) // Asked first, since a parallel run may create it.
	_, content, err := opts.Read(path)
	switch {
	case err == nil:
		return config.Parse(path, content)
	case wasThere || !mayBeMissing:
		return nil, err
	}
	return &config.File{Path: path}, nil
}

// nearConfigName matches what people call a configuration, in lower case.
var nearConfigName = lazy.Regexp(`^(\.?toolprobe[-_.]?(config|conf|cfg|rc)|\.toolprobe)(\.(ya?ml|json[c5]?|toml|ini|txt))*$`)

// misnamedConfigs points out what looks like a configuration, for the checks that found none.
func misnamedConfigs(checks []*check) (omissions []report.Omission) {
	var folders []string
	isChecked := map[string]bool{}
	for _, c := range checks {
		isChecked[filepath.Clean(c.file)] = true
		if c.Config == "" && !c.config.Exists {
			folders = append(folders, configFolders(c.file)...)
		}
	}
	slices.Sort(folders)
	isNear := func(name string) bool {
		return strings.Contains(name, "toolprobe") && nearConfigName().MatchString(name)
	}
	for _, folder := range slices.Compact(folders) {
		entries, _ := os.ReadDir(folder) // An editor's files need not be on disk.
		for _, entry := range entries {
			path := filepath.Join(folder, entry.Name())
			if isNear(strings.ToLower(entry.Name())) && !entry.IsDir() && !isChecked[path] {
				what := fmt.Sprintf("%s (a configuration is named %s, or given with --config)", path, config.FileName)
				omissions = append(omissions, report.Omission{What: what})
			}
		}
	}
	return omissions
}
