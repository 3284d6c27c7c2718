package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// built returns a release's files by name. Each binary is its platform's name; .ci/packages builds a real one twice.
func built(t *testing.T, names ...string) map[string][]byte {
	t.Helper()
	chosen, err := choosePlatforms(names)
	check(t, err)
	r, err := newRelease("v1.2.0-rc.3")
	check(t, err)
	dir := t.TempDir()
	check(t, r.write(dir, chosen, func(p platform) (program, error) {
		name := []byte(p.String())
		return program{file{p.executable(), executable, name}, file{"NOTICES", plain, name}}, nil
	}))
	files, err := readFiles(os.DirFS(dir), "*")
	check(t, err)
	contents := map[string][]byte{}
	for _, f := range files {
		contents[f.name] = f.content
	}
	return contents
}

// unpack reads a zip or a gzipped tar file, whose entries must all have the fixed time.
func unpack(t *testing.T, packed []byte) map[string]file {
	t.Helper()
	files := map[string]file{}
	add := func(name string, info os.FileInfo, entry io.Reader) {
		content, err := io.ReadAll(entry)
		check(t, err)
		if info.ModTime().Year() != 2000 {
			t.Errorf("%s is dated %s", name, info.ModTime())
		}
		files[name] = file{name, info.Mode(), content}
	}
	if bytes.HasPrefix(packed, []byte("PK")) {
		archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
		check(t, err)
		for _, f := range archive.File {
			entry, err := f.Open()
			check(t, err)
			add(f.Name, f.FileInfo(), entry)
		}
		return files
	}
	stream, err := gzip.NewReader(bytes.NewReader(packed))
	check(t, err)
	archive := tar.NewReader(stream)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		check(t, err)
		add(header.Name, header.FileInfo(), archive)
	}
}

func TestEachPackageHoldsItsPlatformsBinary(t *testing.T) {
	const wheel, script = "toolprobe-1.2.0rc3-py3-none-", "toolprobe-1.2.0rc3.data/scripts/"
	files := built(t)
	for _, want := range []struct{ platform, binary, npm, tags, archive string }{
		{"darwin/amd64", "toolprobe", "darwin-x64", "macosx_12_0_x86_64", "darwin_amd64.tar.gz"},
		{"darwin/arm64", "toolprobe", "darwin-arm64", "macosx_12_0_arm64", "darwin_arm64.tar.gz"},
		{"linux/amd64", "toolprobe", "linux-x64", "manylinux_2_17_x86_64.musllinux_1_2_x86_64", "linux_amd64.tar.gz"},
		{"linux/arm64", "toolprobe", "linux-arm64", "manylinux_2_17_aarch64.musllinux_1_2_aarch64", "linux_arm64.tar.gz"},
		{"windows/amd64", "toolprobe.exe", "win32-x64", "win_amd64", "windows_amd64.zip"},
		{"windows/arm64", "toolprobe.exe", "win32-arm64", "win_arm64", "windows_arm64.zip"},
	} {
		for name, folder := range map[string]string{
			"toolprobe-" + want.npm + "-1.2.0-rc.3.tgz": "package/",
			wheel + want.tags + ".whl":                  script,
			"toolprobe_1.2.0-rc.3_" + want.archive:      "",
		} {
			packed := unpack(t, files[name])
			notices := packed[strings.Replace(folder, ".data/scripts/", ".dist-info/licenses/", 1)+"NOTICES"]
			if string(notices.content) != want.platform {
				t.Errorf("%s lacks its notices", name)
			}
			binary := packed[folder+want.binary]
			if string(binary.content) != want.platform || binary.mode != 0o755 {
				t.Errorf("%s holds %q with mode %s", name, binary.content, binary.mode)
			}
			if line := fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(files[name]), name); !bytes.Contains(files["checksums.txt"], line) {
				t.Errorf("checksums.txt lacks %s", line)
			}
		}
	}
	if len(files) != 6*3+2 {
		t.Errorf("got %v", slices.Sorted(maps.Keys(files)))
	}
}

func TestNoticesCoverWhatIsLinked(t *testing.T) {
	r, err := newRelease("v1.0.0")
	check(t, err)
	chosen, err := choosePlatforms([]string{"linux/amd64"})
	check(t, err)
	notices, err := r.notices(chosen[0])
	check(t, err)
	for text, want := range map[string]int{
		"==== golang.org/x/sys v": 2, "==== github.com/spf13/cobra v": 1,
		"mousetrap": 0, "go-internal": 0, r.root: 0, // For Windows; for tests; of this machine.
	} {
		if got := bytes.Count(notices.content, []byte(text)); got != want {
			t.Errorf("%q is there %d times, want %d", text, got, want)
		}
	}
}

func TestPackagesRepeat(t *testing.T) {
	if !reflect.DeepEqual(built(t), built(t)) {
		t.Error("two builds differ")
	}
}

func TestManifests(t *testing.T) {
	files := built(t, "windows/amd64", "linux/arm64", "windows/amd64")
	for name, want := range map[string]string{
		"toolprobe": `{"name":"toolprobe","version":"1.2.0-rc.3","description":"Treat an LLM agent's tools as API contracts",` +
			`"license":"MIT","bin":{"toolprobe":"launcher.cjs"},` +
			`"optionalDependencies":{"toolprobe-linux-arm64":"1.2.0-rc.3","toolprobe-win32-x64":"1.2.0-rc.3"}}`,
		"toolprobe-win32-x64": `{"name":"toolprobe-win32-x64","version":"1.2.0-rc.3",` +
			`"description":"The toolprobe binary for windows/amd64","license":"MIT","os":["win32"],"cpu":["x64"],"preferUnplugged":true}`,
	} {
		var got bytes.Buffer
		check(t, json.Compact(&got, unpack(t, files[name+"-1.2.0-rc.3.tgz"])["package/package.json"].content))
		if got.String() != want {
			t.Errorf("got  %s\nwant %s", &got, want)
		}
	}
}

func TestWheelRecordsEveryFile(t *testing.T) {
	const info = "toolprobe-1.2.0rc3.dist-info/"
	files := unpack(t, built(t, "linux/amd64")["toolprobe-1.2.0rc3-py3-none-manylinux_2_17_x86_64.musllinux_1_2_x86_64.whl"])
	want := []string{info + "RECORD,,"}
	for name, f := range files {
		if sum := sha256.Sum256(f.content); name != info+"RECORD" {
			digest := strings.TrimRight(base64.URLEncoding.EncodeToString(sum[:]), "=")
			want = append(want, fmt.Sprintf("%s,sha256=%s,%d", name, digest, len(f.content)))
		}
	}
	got := strings.Fields(string(files[info+"RECORD"].content))
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	const tags = "Tag: py3-none-manylinux_2_17_x86_64\nTag: py3-none-musllinux_1_2_x86_64\n"
	if layout := string(files[info+"WHEEL"].content); !strings.HasSuffix(layout, tags) {
		t.Errorf("WHEEL is %s", layout)
	}
}

func TestVersions(t *testing.T) {
	for tag, want := range map[string]version{
		"v1.20.3": {"1.20.3", "1.20.3"}, "1.0.0": {"1.0.0", "1.0.0"},
		"v1.0.0-alpha.0": {"1.0.0-alpha.0", "1.0.0a0"}, "v1.0.0-beta.2": {"1.0.0-beta.2", "1.0.0b2"},
		"v0.0.0-dev.20300101000000": {"0.0.0-dev.20300101000000", "0.0.0.dev20300101000000"},
		"v1.0":                      {}, "v01.0.0": {}, "v1.0.0-rc": {}, "v1.0.0-next.1": {}, "v1.0.0 -X a=b": {},
	} {
		if got, err := parseVersion(tag); got != want || (err != nil) != (want == version{}) {
			t.Errorf("%s: got %v, %v; want %v", tag, got, err, want)
		}
	}
}

func TestVersionComesFromGit(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_COMMITTER_DATE", "2030-01-02T05:04:05+02:00")
	commit := []string{"-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--allow-empty", "-m", "change"}
	for _, step := range []struct {
		git  []string
		want string
	}{
		{[]string{"init"}, ""},
		{commit, "v0.0.0-dev.20300102030405"},
		{[]string{"tag", "v1.2.3"}, "v1.2.3"},
		{commit, "v0.0.0-dev.20300102030405"},
	} {
		_, err := output(dir, nil, "git", step.git...)
		check(t, err)
		if got, err := tagOfHead(dir); got != step.want || (err != nil) != (step.want == "") {
			t.Errorf("after git %v: got %q, %v; want %q", step.git, got, err, step.want)
		}
	}
}

func TestBadArguments(t *testing.T) {
	empty := t.TempDir()
	for want, args := range map[string][]string{
		"usage: ":                             {},
		". is not empty":                      {"-o", "."},
		`unknown platform "linux/x64"; use `:  {"-o", empty, "--platform", "linux/x64"},
		`the version "latest" is not vX.Y.Z,`: {"-o", empty, "--version", "latest"},
	} {
		if err := run(args); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%v: got %v, want %s", args, err, want)
		}
	}
}
