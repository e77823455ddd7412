package backup

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/evofarm/evofarm/internal/digest"
	"github.com/evofarm/evofarm/internal/files/portable"
	"github.com/evofarm/evofarm/internal/text/pattern"
)

// An index finds and checks the files of a zip, which a desktop tool may have made anew.
type index struct {
	// files is by path from the manifest's folder.
	files map[string]*zip.File
	// checksums has the SHA-256 of each file that belongs to the archive.
	checksums map[string]string
}

var errForeign = errors.New("not an evofarm backup")

func newIndex(from io.ReaderAt, size, directoryLimit int64) (*index, error) {
	// The zip reader holds the whole directory in memory.
	limited := &limitedReader{from: from, left: directoryLimit}
	archive, err := zip.NewReader(limited, size)
	if errors.Is(err, errTooLarge) {
		return nil, fmt.Errorf("its list of files is %w of %d MB", errTooLarge, directoryLimit>>20)
	}
	limited.left = math.MaxInt64
	// No path is ever used on a disk.
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		start := make([]byte, len(signature))
		_, _ = from.ReadAt(start, 0)
		if string(start) == signature {
			return nil, fmt.Errorf("cut short or damaged (%w); copy it again", err)
		}
		return nil, fmt.Errorf("%w: it is not a zip file", errForeign)
	}

	all := map[string]*zip.File{}
	unspent := uint64(size)
	for _, file := range archive.File {
		name := strings.ReplaceAll(file.Name, `\`, "/")
		switch {
		case strings.HasSuffix(name, "/") || isClutter(name):
			continue
		case all[name] != nil:
			return nil, edited("it has %s twice", name)
		case file.CompressedSize64 > unspent:
			return nil, edited("its files overlap")
		}
		all[name] = file
		unspent -= file.CompressedSize64
	}
	root, err := findRoot(all)
	if err != nil {
		return nil, err
	}
	x := &index{files: map[string]*zip.File{}}
	for name, file := range all {
		if name, inside := strings.CutPrefix(name, root); inside {
			x.files[name] = file
		}
	}
	return x, nil
}

// isClutter matches the files that desktops leave in folders.
func isClutter(name string) bool {
	base := path.Base(name)
	return slices.Contains(strings.Split(name, "/"), portable.MacFolder) || strings.HasPrefix(base, "._") || base == ".DS_Store"
}

// findRoot returns the folder of the outermost manifest. A problem's file may have that name too.
func findRoot(files map[string]*zip.File) (string, error) {
	byDepth := map[int][]string{}
	for name := range files {
		if folder, base := path.Split(name); base == manifestFile {
			depth := strings.Count(folder, "/")
			byDepth[depth] = append(byDepth[depth], folder)
		}
	}
	if len(byDepth) == 0 {
		return "", fmt.Errorf("%w: it has no %s", errForeign, manifestFile)
	}
	roots := byDepth[slices.Min(slices.Collect(maps.Keys(byDepth)))]
	if len(roots) > 1 {
		return "", fmt.Errorf("it has %d folders with a %s; zip one backup alone", len(roots), manifestFile)
	}
	return roots[0], nil
}

func edited(format string, args ...any) error {
	return fmt.Errorf("edited or damaged: %w; use another copy, or unpack this one and give its files to add and import", fmt.Errorf(format, args...))
}

// readChecksums learns which files belong to the archive, and that all are there.
func (x *index) readChecksums() error {
	list, err := x.unpack(checksumsFile, maxChecksumsSize)
	if err != nil {
		return err
	}
	x.checksums = map[string]string{}
	var missing []string
	for line := range strings.Lines(string(list)) {
		checksum, name, found := strings.Cut(strings.TrimSuffix(line, "\n"), "  ")
		if _, twice := x.checksums[name]; !found || twice || len(checksum) != 2*sha256.Size {
			return edited("%s has the line %.80q", checksumsFile, line)
		}
		x.checksums[name] = checksum
		if x.files[name] == nil {
			missing = append(missing, name)
		}
		if len(x.checksums) > len(x.files) {
			break
		}
	}
	return x.findRespelt(missing)
}

// findRespelt finds files by their content, since a desktop may spell a name with
// accents in another form, or in a code page of its own.
func (x *index) findRespelt(missing []string) error {
	if len(missing) == 0 {
		return nil
	}
	isPlain := func(name string) bool {
		return !strings.ContainsFunc(name, func(char rune) bool { return char > unicode.MaxASCII })
	}
	if i := slices.IndexFunc(missing, isPlain); i >= 0 {
		return edited("%s is missing", missing[i])
	}
	byContent := map[string][]string{}
	for _, name := range x.strays() {
		if checksum, err := x.checksum(name); err == nil {
			byContent[checksum] = append(byContent[checksum], name)
		}
	}
	for _, name := range missing {
		alike := byContent[x.checksums[name]]
		if len(alike) == 0 {
			return edited("%s is missing", name)
		}
		x.files[name] = x.files[alike[0]]
		byContent[x.checksums[name]] = alike[1:]
		delete(x.files, alike[0])
	}
	return nil
}

// strays lists the files that were added to the archive.
func (x *index) strays() (names []string) {
	for name := range x.files {
		if !x.has(name) && name != checksumsFile && !pattern.DesktopLitter().MatchString(path.Base(name)) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (x *index) has(name string) bool {
	_, listed := x.checksums[name]
	return listed
}

// copy unpacks a file. The zip reader stops at the size that the file declares.
func (x *index) copy(to io.Writer, name string, limit uint64) error {
	file := x.files[name]
	if file == nil {
		return edited("%s is missing", name)
	}
	if err := checkSize(name, file.UncompressedSize64, limit); err != nil {
		return err
	}
	content, err := file.Open()
	if err == nil {
		_, err = io.Copy(to, content)
		err = errors.Join(err, content.Close())
	}
	if err != nil {
		return edited("%s: %w", name, err)
	}
	return nil
}

func (x *index) unpack(name string, limit uint64) ([]byte, error) {
	var data bytes.Buffer
	if file := x.files[name]; file != nil {
		data.Grow(int(min(file.UncompressedSize64, limit, maxFileSize)) + bytes.MinRead)
	}
	err := x.copy(&data, name, limit)
	return data.Bytes(), err
}

func (x *index) checksum(name string) (string, error) {
	hash := sha256.New()
	err := x.copy(hash, name, maxTotalSize)
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

func (x *index) match(name, checksum string) error {
	if checksum != x.checksums[name] {
		return edited("%s does not match its checksum", name)
	}
	return nil
}

// read returns a file as it was written.
func (x *index) read(name string, limit uint64) ([]byte, error) {
	data, err := x.unpack(name, limit)
	if err != nil {
		return nil, err
	}
	return data, x.match(name, digest.Of(data))
}
