// Release builds evofarm's archives and their checksums. Run it in the root of a checkout:
//
//	go run ./cmd/release -version v1.0.0
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

const (
	allPlatforms = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"
	module       = "github.com/evofarm/evofarm"
	mainPackage  = "./cmd/evofarm"
	// versionVariable is the one that "evofarm version" prints.
	versionVariable = module + "/internal/cli.releaseVersion"
	untagged        = "devel"
	checksumsFile   = "SHA256SUMS"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("release: ")
	version := flag.String("version", taggedVersion(), "the `VERSION` to stamp")
	platforms := flag.String("platforms", allPlatforms, "`OS/ARCH` pairs, with commas between")
	out := flag.String("out", "dist", "`DIR` to which the archives are written")
	flag.Parse()
	if flag.NArg() > 0 {
		log.Fatal("it takes only flags; see -help")
	}
	if err := release(*version, *platforms, *out); err != nil {
		log.Fatal(err)
	}
}

func taggedVersion() string {
	tag, err := exec.Command("git", "describe", "--tags", "--exact-match", "--dirty=+dirty").Output()
	if err != nil {
		return untagged
	}
	return strings.TrimSpace(string(tag))
}

func release(version, list, out string) error {
	if !regexp.MustCompile(`^[\w.+-]+$`).MatchString(version) {
		return fmt.Errorf("%q cannot be part of a file's name; give -version, such as v1.2.3", version)
	}
	platforms, err := parsePlatforms(list)
	if err != nil {
		return err
	}
	manual, err := readManual()
	if err != nil {
		return fmt.Errorf("%w; run this in the root of a checkout", err)
	}
	if err := relink(manual, os.DirFS("."), version); err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	var sums []byte
	for _, p := range platforms {
		log.Printf("building %s for %s", version, p)
		name, archive, err := p.archive(version, manual)
		if err != nil {
			return fmt.Errorf("%s: %w", p, err)
		}
		if err := write(filepath.Join(out, name), archive); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	return write(filepath.Join(out, checksumsFile), sums)
}

// readManual reads the files that are the same in every archive.
func readManual() (files []file, err error) {
	checkout := os.DirFS(".")
	for _, root := range []string{"README.md", "CHANGELOG.md", "CONTRIBUTING.md", "LICENSE", "docs"} {
		err := fs.WalkDir(checkout, root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := fs.ReadFile(checkout, path)
			files = append(files, file{path, data, 0o644})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

func write(path string, data []byte) error {
	if err := os.WriteFile(path, data, 0o666); err != nil {
		return err
	}
	fmt.Println(path)
	return nil
}
