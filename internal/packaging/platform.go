package main

import (
	"fmt"
	"slices"
	"strings"
)

// A platform has the names that Go, Node.js and Python give one system.
type platform struct {
	goos, goarch    string
	nodeOS, nodeCPU string
	wheelTags       []string
}

// The binary links no libc, so one wheel serves glibc and musl. Go 1.26 needs macOS 12.
var platforms = []platform{
	{"darwin", "amd64", "darwin", "x64", []string{"macosx_12_0_x86_64"}},
	{"darwin", "arm64", "darwin", "arm64", []string{"macosx_12_0_arm64"}},
	{"linux", "amd64", "linux", "x64", []string{"manylinux_2_17_x86_64", "musllinux_1_2_x86_64"}},
	{"linux", "arm64", "linux", "arm64", []string{"manylinux_2_17_aarch64", "musllinux_1_2_aarch64"}},
	{"windows", "amd64", "win32", "x64", []string{"win_amd64"}},
	{"windows", "arm64", "win32", "arm64", []string{"win_arm64"}},
}

func (p platform) String() string { return p.goos + "/" + p.goarch }

func (p platform) executable() string {
	if p.goos == "windows" {
		return "toolprobe.exe"
	}
	return "toolprobe"
}

// choosePlatforms returns the named platforms, or all of them for no names.
func choosePlatforms(names []string) ([]platform, error) {
	var chosen []platform
	var known []string
	for _, p := range platforms {
		known = append(known, p.String())
		if len(names) == 0 || slices.Contains(names, p.String()) {
			chosen = append(chosen, p)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("unknown platform %q; use one of %s", name, strings.Join(known, ", "))
		}
	}
	return chosen, nil
}
