package plugin

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"
)

// whole uses every key.
var whole = tree{
	ManifestName: header + `decimals: 2
assets: [tables, "*.txt"]
module: {file: ./toy.wasm, memory: 64MB, time: 5s}
judge: python3 judge.py --words=words.txt {problem} {answer}
split: [python3, parts.py, {kind}, {file}, {parts}]
join:
  command: [python3, parts.py, "join {{now}}", "{parts}"]
  memory: 1.5 GB
combine: mean
unsolved: -1.5
solvers:
  - name: quick
    command: solve.sh --seed={seed}
  - name: slow
    command: /usr/bin/env lib/a.py
    files: lib
    time: 30m
    grace: 0s
    memory: 8g
    threads: 4
    platform: darwin/arm64
`,
	"tables/a": "1", "tables/deep/b": "2", "tables/.hidden": "", "tables/Thumbs.db": "", "words.txt": "3", "toy.wasm": "4", "judge.py": "5", "parts.py": "6",
	"solve.sh": "#!/bin/sh\n", "lib/a.py": "7", "lib/b.py": "8", "lib/__pycache__/a.pyc": "", "README.md": "",
}

func (files tree) with(name, content string) tree {
	changed := maps.Clone(files)
	changed[name] = content
	return changed
}

func (files tree) edit(old, replacement string) tree {
	return files.with(ManifestName, strings.Replace(files[ManifestName], old, replacement, 1))
}

func TestEveryKeyIsRead(t *testing.T) {
	p, contents := whole.read(t)
	m := p.Manifest
	prints(t, m.paths(), "[judge.py lib/a.py lib/b.py parts.py solve.sh tables/a tables/deep/b toy.wasm words.txt]")
	prints(t, m.Assets, "[tables/a tables/deep/b words.txt]")
	prints(t, *m.Module, "{toy.wasm 64 5s}")
	prints(t, *m.Judge, "{[python3 judge.py --words=words.txt {problem} {answer}] [judge.py words.txt]  1m0s 2048}")
	prints(t, m.Split.Args, "[python3 parts.py {kind} {file} {parts}]")
	prints(t, m.Join.Fill(map[Placeholder]string{partFolder: "{problem} $x"}), "[python3 parts.py join {now} {problem} $x]")
	prints(t, []int64{int64(m.Join.Megabytes), *m.Unsolved, int64(m.Combine), int64(m.Direction)}, "[1536 -150 1 1]")
	prints(t, m.Solvers[0], "{quick {[./solve.sh --seed={seed}] [solve.sh]  10s 2048} 1 5s []}")
	prints(t, m.Solvers[1], "{slow {[/usr/bin/env lib/a.py] [lib/a.py lib/b.py] darwin/arm64 30m0s 8192} 4 0s []}")
	prints(t, []bool{m.Recognises("A.TOY"), m.Recognises("a.toy.out")}, "[true false]")

	script, _ := p.file("solve.sh")
	content, err := contents(t.Context(), script.Hash)
	if err != nil || string(content) != whole["solve.sh"] || !script.Executable {
		t.Errorf("the script is %+v with %q, %v", script, content, err)
	}
}

func TestManifestIsReadAsPeopleSaveIt(t *testing.T) {
	want, _ := whole.read(t)
	text := whole[ManifestName]
	windows := "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")
	var wide []byte
	for _, unit := range utf16.Encode([]rune(windows)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, saved := range []string{windows, string(wide), "---\n" + text + "---\n", strings.Replace(text, "minimise", "Minimize", 1)} {
		if got, _ := whole.with(ManifestName, saved).read(t); got.Hash() != want.Hash() {
			t.Errorf("%.30q... is read as %+v", saved, got.Manifest)
		}
	}
}

func TestFaultsNameLineKeyAndCure(t *testing.T) {
	const solver = "name: toy\nsolvers:\n  - name: a\n    command: run\n"
	for manifest, want := range map[string]string{
		"":                                      `it is empty`,
		"- a":                                   `line 1: it has no keys`,
		"name: toy\nproblems: *toy":             `line 2: .*quote a value that starts with \*`,
		"name: toy\nproblems: *.toy":            `line 2: .*quote a value that starts with \*`,
		"name: toy\n---\nname: other":           `line 2: a second document`,
		"judge: run":                            `name: missing`,
		"name: toy":                             `judge: missing; give a judge or a module, or solvers`,
		"name: My Toy":                          `line 1: name: "My Toy" cannot be a name`,
		"name: toy\njudge: run":                 `direction: missing`,
		"name: toy\ndirection: up":              `line 2: direction: "up" is unknown; give maximise or minimise`,
		header:                                  `line 2: direction: it needs a judge or a module`,
		header + "jugde: run":                   `line 5: "jugde": unknown key; did you mean judge\?`,
		header + "name: again":                  `line 5: name: it is on line 1 too`,
		header + "judge:":                       `line 5: judge: it is empty`,
		header + "judge: []":                    `line 5: judge.command: it names no program`,
		header + "judge: run < {answer}":        `line 5: judge: commands run without a shell, so <`,
		header + "judge: run {seed}":            `line 5: judge.command: a judge has no {seed}; use one of {problem}, .*{{seed}}`,
		header + "judge: ./judge":               `line 5: judge: there is no file judge; build it first`,
		header + "judge: python3 jugde.py":      `line 5: judge: there is no file jugde.py`,
		header + "judge: python3 ../judge.py":   `line 5: judge: "../judge.py" is not within`,
		header + "judge: ./crlf.sh":             `line 5: judge: the #! line of crlf.sh has a Windows line ending`,
		header + "judge: run\ndecimals: 19":     `line 6: decimals: give from 0 to 18`,
		header + "judge: run\nsplit: a {parts}": `line 6: split: it needs a join command too`,
		header + "judge: run\nsplit: a":         `line 6: split.command: it does not have {parts}`,
		header + "judge: run\nunsolved: 0.5":    `line 6: unsolved: the score 0.5 has more than 0 decimals`,
		header + "module: {memory: 1GB}":        `line 5: module.file: missing`,
		header + "module: /etc/passwd":          `line 5: module: "/etc/passwd" is not within`,
		header + "module: a\\b.wasm":            `line 5: module: .*forward slashes`,
		solver + "assets:\n- a\n- '*.no'":       `line 7: assets\[1\]: \*.no holds or matches no file`,
		solver + "assets: [a, A]":               `A and a are one file on some systems`,
		solver + "    time: 30":                 `line 5: solvers\[0\].time: "30" is not a duration; write it like`,
		solver + "    time: 25h":                `line 5: solvers\[0\].time: give from 1ms to 24h`,
		solver + "    memory: 512":              `line 5: solvers\[0\].memory: "512" is not an amount`,
		solver + "    memory: 1e30GB":           `line 5: solvers\[0\].memory: give from 1MB`,
		solver + "    threads: 1.5":             `line 5: solvers\[0\].threads: "1.5" is not a whole number`,
		solver + "    platform: linux/x86_64":   `line 5: solvers\[0\].platform: .*such as linux/amd64`,
		solver + "  - {name: a, command: b}":    `line 5: solvers\[1\].name: two solvers are named a`,
		solver + "  - name: b":                  `line 5: solvers\[1\].command: it names no program`,
		solver + "  - run it":                   `line 5: solvers\[1\]: a solver needs a name and a command`,
		"name: toy\nsolvers:\n  a: run":         `line 2: solvers: it must be a list`,
		"name: toy\nsolvers: &x [*x]":           `line 2: solvers\[0\]: a solver needs`,
	} {
		_, _, err := Read(tree{ManifestName: manifest, "a": "", "A": "", "crlf.sh": "#!/bin/sh\r\n"}.write(t))
		fails(t, err, ManifestName+": "+want)
	}
}

func TestNoLinkLeadsOutOfTheFolder(t *testing.T) {
	outside := tree{"secret": "x"}.write(t)
	for _, line := range []string{"judge: cat file", "judge: cat --in=folder/secret", "module: file", "judge: a\nassets: folder", "judge: a\nassets: '*'"} {
		folder := tree{ManifestName: header + line}.write(t)
		succeed(t, os.Symlink(filepath.Join(outside, "secret"), filepath.Join(folder, "file")))
		succeed(t, os.Symlink("../"+filepath.Base(outside), filepath.Join(folder, "folder")))
		_, _, err := Read(folder)
		fails(t, err, `line \d: .*no link may lead out`)
	}
	folder := tree{ManifestName: header + "module: link", "build/real": "x"}.write(t)
	succeed(t, os.Symlink("build/real", filepath.Join(folder, "link")))
	_, _, err := Read(filepath.Join(folder, ManifestName))
	succeed(t, err)
}

func TestOversizedFileIsRefused(t *testing.T) {
	folder := tree{ManifestName: header + "module: big", "big": ""}.write(t)
	succeed(t, os.Truncate(filepath.Join(folder, "big"), LargestFile+1))
	_, _, err := Read(folder)
	fails(t, err, `line 5: module: big is larger than the limit of 64 MB`)
}

func TestNativeFilesSetThePlatform(t *testing.T) {
	files := tree{
		"linux":   "\x7fELF\x02\x01\x01" + strings.Repeat("\x00", 11) + "\xb7\x00",
		"mac":     "\xcf\xfa\xed\xfe\x07\x00\x00\x01",
		"windows": "MZ" + strings.Repeat("\x00", 58) + "\x40\x00\x00\x00PE\x00\x00\x64\x86",
		"text":    "MZ" + strings.Repeat("z", 100),
	}
	for judge, want := range map[string]string{
		"./linux": "linux/arm64", "sh text mac": "darwin/amd64", "{command: run, files: windows}": "windows/amd64",
		"./text": "", "{command: linux mac, platform: any}": "",
	} {
		p, _ := files.with(ManifestName, header+"judge: "+judge).read(t)
		prints(t, p.Manifest.Judge.Platform, want)
	}
	_, _, err := Read(files.with(ManifestName, header+"judge: linux mac").write(t))
	fails(t, err, `linux is for linux/arm64, but mac is for darwin/amd64`)

	self, err := os.Executable()
	succeed(t, err)
	content, err := os.ReadFile(self)
	succeed(t, err)
	prints(t, platformOf(content), Platform)
}

func TestAMisnamedManifestIsNamed(t *testing.T) {
	for _, name := range []string{"game.yml", "game.yaml.txt"} {
		folder := t.TempDir()
		if err := os.WriteFile(filepath.Join(folder, name), []byte("name: toy"), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, _, err := Read(folder); err == nil || !strings.Contains(err.Error(), "rename "+name) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
