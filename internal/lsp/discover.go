package lsp

import (
	"context"
	"slices"

	"github.com/toolprobe/toolprobe/internal/base/lazy"
	"github.com/toolprobe/toolprobe/internal/gate"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// An editor sends every YAML and JSON file. This file decides which contracts they belong to, if any.

var versionLine = lazy.Regexp(`(?m)(^\x{feff}?["']?contract["']?|^\{?\s{0,8}"contract") *: *["']?v\d`)

// isPlainlyContract needs no text that parses.
func isPlainlyContract(path string, t *text) bool {
	return gate.HasContractName(path) || (source.HasDataExtension(path) && versionLine().MatchString(t.content))
}

// contractsAround returns the paths of the contracts that might refer to a file.
func (v *view) contractsAround(ctx context.Context, path string) (contracts []string) {
	if path == "" {
		return nil
	}
	for _, name := range v.options.ContractsAround(ctx, v.nameOf(path)) {
		v.noteLink(name)
		contracts = append(contracts, v.path(name))
	}
	for other, opened := range v.documents {
		if isPlainlyContract(other, opened.text) {
			contracts = append(contracts, other)
		}
	}
	slices.Sort(contracts)
	return slices.Compact(contracts)
}

// ownersOf returns the contracts that a file is a part of. A tool list that is part of none stands for itself.
func (v *view) ownersOf(ctx context.Context, path string) []string {
	owners := slices.DeleteFunc(v.contractsAround(ctx, path), func(contract string) bool {
		if contract == path {
			return false
		}
		reading := v.with(nil)
		reading.options.LoadPartial(v.nameOf(contract))
		return !reading.hasRead(path)
	})
	if len(owners) == 0 && v.options.HoldsTools(v.nameOf(path)) {
		return []string{path}
	}
	return owners
}

// discover starts to watch the owners of an open file. It needs the mutex.
func (s *server) discover(path string) {
	v := s.view()
	name := v.nameOf(path)
	s.start(func() {
		owners := v.ownersOf(s.life, path)
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if v.nameOf(path) != name { // A contract is a link to it.
			s.changed(path)
		}
		for _, owner := range owners {
			if s.documents[path] != nil && s.watches[owner] == nil {
				s.watch(owner)
			}
		}
	})
}
