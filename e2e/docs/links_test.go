// Package docs checks that the manual's links, and the code's mentions of its pages, lead somewhere.
package docs

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var repository = os.DirFS("../..")

var (
	link     = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	mention  = regexp.MustCompile(`\bdocs/[\w-]+\.md(#[\w-]+)?`)
	heading  = regexp.MustCompile(`(?m)^#+ (.+)$`)
	codeSpan = regexp.MustCompile("`[^`\n]*`")
	fenced   = regexp.MustCompile("(?ms)^```.*?^```")
	// notInAnchor is what GitHub drops from a heading to make its anchor.
	notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)
)

// The empty ending is that of scripts, Dockerfiles and Makefiles.
var textEndings = []string{"", ".md", ".go", ".c", ".h", ".rs", ".py", ".js", ".html", ".sh", ".yml", ".yaml", ".toml", ".tmpl"}

func TestLinksLeadSomewhere(t *testing.T) {
	checked := 0
	for _, file := range textFiles(t) {
		for _, target := range targetsIn(file, read(t, file)) {
			checked++
			name, anchor, _ := strings.Cut(target, "#")
			if _, err := fs.Stat(repository, name); err != nil {
				t.Errorf("%s names %s, which does not exist", file, name)
			} else if anchor != "" && !slices.Contains(anchorsIn(read(t, name)), anchor) {
				t.Errorf("%s names %s, which has no heading #%s", file, name, anchor)
			}
		}
	}
	if checked == 0 {
		t.Error("no links were found")
	}
}

func textFiles(t *testing.T) []string {
	t.Helper()
	var files []string
	err := fs.WalkDir(repository, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == ".evofarm"):
			return fs.SkipDir
		case entry.Type().IsRegular() && slices.Contains(textEndings, path.Ext(file)):
			files = append(files, file)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// targetsIn gives each as a path from the repository's root, with its anchor if it has one.
func targetsIn(file, text string) []string {
	if strings.ContainsRune(text, 0) {
		return nil // a program that was built in the checkout
	}
	targets := mention.FindAllString(text, -1)
	if path.Ext(file) != ".md" {
		return targets
	}
	prose := codeSpan.ReplaceAllString(fenced.ReplaceAllString(text, ""), "")
	for _, found := range link.FindAllStringSubmatch(prose, -1) {
		switch target := found[1]; {
		case strings.HasPrefix(target, "#"):
			targets = append(targets, file+target)
		case !strings.Contains(target, "://"):
			targets = append(targets, path.Join(path.Dir(file), target))
		}
	}
	slices.Sort(targets)
	return slices.Compact(targets)
}

func anchorsIn(page string) []string {
	var anchors []string
	for _, found := range heading.FindAllStringSubmatch(fenced.ReplaceAllString(page, ""), -1) {
		words := notInAnchor.ReplaceAllString(strings.ToLower(found[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

func read(t *testing.T, file string) string {
	t.Helper()
	content, err := fs.ReadFile(repository, file)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
