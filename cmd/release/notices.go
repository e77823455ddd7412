package main

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const noticesFile = "THIRD_PARTY_NOTICES.txt"

var noticeName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([_-]\w+)?(\.txt|\.md)?$`)

// notices joins the licences of all the code of others that the program links in.
func (p platform) notices() ([]byte, error) {
	// Each line has a library's name and folder, and the folder of one of its packages.
	format := "{{if .Standard}}Go\t{{.Root}}\t{{.Dir}}{{else if not .Module.Main}}{{.Module.Path}}@{{.Module.Version}}\t{{.Module.Dir}}\t{{.Dir}}{{end}}"
	packages, err := p.runGo("list", "-deps", "-buildvcs=false", "-f", format, mainPackage)
	if err != nil {
		return nil, err
	}
	texts := map[string][]byte{}
	for line := range strings.SplitSeq(packages, "\n") {
		fields := strings.Split(line, "\t")
		if err := gatherNotices(texts, fields[0], fields[1], fields[2]); err != nil {
			return nil, err
		}
	}
	joined := []byte("evofarm contains the libraries below, each under its own terms.\n")
	for _, title := range slices.Sorted(maps.Keys(texts)) {
		joined = fmt.Appendf(joined, "\n======== %s ========\n\n%s", title, texts[title])
	}
	return joined, nil
}

// gatherNotices looks in each folder from a package's up to its library's root, since code that was copied into a
// library keeps its own licence.
func gatherNotices(texts map[string][]byte, library, root, folder string) error {
	found := false
	for ; len(folder) >= len(root); folder = filepath.Dir(folder) {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if entry.IsDir() || !noticeName.MatchString(entry.Name()) {
				continue
			}
			title := path.Join(library, filepath.ToSlash(folder[len(root):]), entry.Name())
			if texts[title], err = os.ReadFile(filepath.Join(folder, entry.Name())); err != nil {
				return err
			}
			found = true
		}
	}
	if !found {
		return fmt.Errorf("%s has no licence in %s, so it cannot be passed on", library, root)
	}
	return nil
}
