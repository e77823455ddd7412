package plugin

import (
	"io/fs"
	"os"
	"path"
	"slices"
)

var sourceEndings = []string{".c", ".cc", ".cpp", ".h", ".hpp", ".rs"}

// NewerSource returns a file of C, C++ or Rust in the package's folder that has
// changed since the module was built, or "".
func (p *Package) NewerSource(folder string) (newer string) {
	if p.Manifest.Module == nil {
		return ""
	}
	files := os.DirFS(folderOf(folder))
	module, err := fs.Stat(files, p.Manifest.Module.File)
	if err != nil {
		return ""
	}
	// Errors are ignored, as the result is only a hint.
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, _ error) error {
		if entry == nil || name == "." {
			return nil
		}
		if entry.IsDir() && (isJunk(entry.Name()) || name == "target") {
			return fs.SkipDir
		}
		if _, packaged := p.file(name); packaged || isJunk(entry.Name()) || !slices.Contains(sourceEndings, path.Ext(name)) {
			return nil
		}
		if info, _ := entry.Info(); info != nil && info.ModTime().After(module.ModTime()) {
			newer = name
			return fs.SkipAll
		}
		return nil
	})
	return newer
}
