package main

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
)

// linkOrCode matches code, so that it is passed over, and the three forms of a link: [text](target),
// [label]: target, and an HTML attribute. Its first group leads up to the target, which is its second.
var linkOrCode = regexp.MustCompile("(?ms)^ *```.*?^ *```|`[^`\n]*`|" + `(\]\(|^\[[^]^\n]+\]: +|\b(?:href|src)=")([^\s)"]+)`)

var pictureEndings = []string{".png", ".svg", ".jpg", ".gif"}

// relink points each link to a file outside the manual at the repository, as it is in that version.
func relink(manual []file, checkout fs.FS, version string) (err error) {
	ref, _, _ := strings.Cut(version, "+")
	if ref == untagged {
		ref = "HEAD"
	}
	for i, page := range manual {
		if path.Ext(page.path) != ".md" {
			continue
		}
		manual[i].data = linkOrCode.ReplaceAllFunc(page.data, func(found []byte) []byte {
			groups := linkOrCode.FindSubmatch(found)
			lead, target := string(groups[1]), string(groups[2])
			name, _, _ := strings.Cut(target, "#")
			anchor := target[len(name):]
			if name == "" || strings.Contains(name, ":") {
				return found
			}
			name = path.Join(path.Dir(page.path), name)
			if slices.ContainsFunc(manual, func(f file) bool { return strings.HasPrefix(f.path+"/", name+"/") }) {
				return found
			}
			info, absent := fs.Stat(checkout, name)
			view := "blob"
			switch {
			case absent != nil:
				err = errors.Join(err, fmt.Errorf("%s links to %s, which does not exist", page.path, target))
			case info.IsDir():
				view = "tree"
			case slices.Contains(pictureEndings, path.Ext(name)):
				view = "raw"
			}
			return []byte(lead + "https://" + path.Join(module, view, ref, name) + anchor)
		})
	}
	return err
}
