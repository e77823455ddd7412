//go:build linux

package compose

import (
	"archive/tar"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A rootFS writes the files of an image, taken from this machine.
type rootFS struct {
	shell
	archive *tar.Writer
	// added has the names in the archive, since programs share libraries.
	added map[string]bool
	// stamp is the modification time of what is added.
	stamp time.Time
}

// importImage makes an image of busybox and whatever fill adds. The changes are
// lines of a Dockerfile.
func importImage(s shell, name string, fill func(rootFS), changes ...string) {
	file, err := os.CreateTemp(s.t.TempDir(), "")
	check(s.t, err)
	r := rootFS{s, tar.NewWriter(file), map[string]bool{}, time.Now()}
	r.folder("/tmp", 0o1777, 0)
	r.program("busybox", "/bin/busybox")
	for applet := range strings.FieldsSeq(s.run("busybox", "--list")) {
		r.add(tar.Header{Typeflag: tar.TypeSymlink, Name: "/bin/" + applet, Linkname: "busybox"}, nil)
	}
	fill(r)
	check(s.t, r.archive.Close())
	check(s.t, file.Close())

	args := []string{"import", "--change", "ENV PATH=/usr/local/go/bin:/usr/local/bin:/bin"}
	for _, change := range changes {
		args = append(args, "--change", change)
	}
	s.run("docker", append(args, file.Name(), name)...)
	check(s.t, os.Remove(file.Name()))
}

func (r rootFS) add(header tar.Header, content []byte) {
	if r.added[header.Name] {
		return
	}
	r.added[header.Name] = true
	header.Name = strings.TrimPrefix(header.Name, "/")
	header.Size = int64(len(content))
	header.ModTime = r.stamp
	check(r.t, r.archive.WriteHeader(&header))
	_, err := r.archive.Write(content)
	check(r.t, err)
}

func (r rootFS) folder(name string, mode int64, owner int) {
	r.add(tar.Header{Typeflag: tar.TypeDir, Name: name, Mode: mode, Uid: owner, Gid: owner}, nil)
}

func (r rootFS) text(name, content string) {
	r.add(tar.Header{Name: name, Mode: 0o644}, []byte(content))
}

func (r rootFS) file(from, to string) {
	content, err := os.ReadFile(from)
	check(r.t, err)
	r.add(tar.Header{Name: to, Mode: 0o755}, content)
}

// libraryPath finds the files in what ldd prints.
var libraryPath = regexp.MustCompile(`(/\S+) \(0x`)

// program adds a program with its shared libraries.
func (r rootFS) program(name, to string) {
	from, err := exec.LookPath(name)
	check(r.t, err)
	r.file(from, to)
	libraries, _ := r.try("ldd", from) // It fails for a static program.
	for _, match := range libraryPath.FindAllStringSubmatch(libraries, -1) {
		r.file(match[1], match[1])
	}
}

// tree adds a folder, less its Go tests and the named folders in it.
func (r rootFS) tree(from, to string, omit ...string) {
	check(r.t, fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "testdata" || slices.Contains(omit, name)):
			return fs.SkipDir
		case entry.IsDir():
			r.folder(path.Join(to, name), 0o755, 0)
		case !strings.HasSuffix(name, "_test.go"):
			r.file(filepath.Join(from, name), path.Join(to, name))
		}
		return nil
	}))
}
