package backup

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/digest"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// signature is how a zip begins.
const signature = "PK\x03\x04"

// A Reader is an open archive. Unless a context ends, its errors are problemfile.ErrUnusable.
type Reader struct {
	Manifest
	name  string
	index *index
}

// Open reads an archive's manifest. The name is for errors.
func Open(name string, from io.ReaderAt, size int64) (r *Reader, err error) {
	r = &Reader{name: name}
	if r.index, err = newIndex(from, size, maxDirectorySize); err == nil {
		err = r.readManifest()
	}
	if err != nil {
		return nil, problemfile.Unusable(name, err)
	}
	return r, nil
}

func (r *Reader) readManifest() error {
	data, err := r.index.unpack(manifestFile, maxListSize)
	if err != nil {
		return err
	}
	// A later version may differ in all but these.
	var head struct {
		Format  string `json:"format"`
		Version int    `json:"version"`
	}
	if json.Unmarshal(data, &head) != nil || head.Format != formatName || head.Version < 1 {
		return fmt.Errorf("%w: its %s is not that of a backup", errForeign, manifestFile)
	}
	if head.Version > formatVersion {
		return fmt.Errorf("backup format version %d was %w; this one reads up to version %d, so upgrade it", head.Version, codec.ErrNewer, formatVersion)
	}
	if err := r.index.readChecksums(); err != nil {
		return err
	}
	if err := r.index.match(manifestFile, digest.Of(data)); err != nil {
		return err
	}
	if err = json.Unmarshal(data, &r.Manifest); err == nil {
		err = r.validate()
	}
	if err != nil {
		return edited("%s: %w", manifestFile, err)
	}
	return nil
}

// Strays lists the files that someone has added to the archive. They are never read.
func (r *Reader) Strays() []string { return r.index.strays() }

// Check is Verify, and also checks that every game and problem can be read.
func (r *Reader) Check(ctx context.Context) error {
	used := map[string]bool{}
	for _, listing := range r.Games {
		if _, err := r.readGame(listing, used); err != nil {
			return err
		}
	}
	for _, listing := range r.Problems {
		problem, err := r.read(listing, used)
		if err != nil {
			return err
		}
		if err := checkParts(ctx, problem); err != nil {
			return err
		}
	}
	return r.Verify(ctx)
}

func checkParts(ctx context.Context, problem Problem) error {
	for _, revision := range problem.Revisions {
		for _, part := range revision.Parts {
			if err := ctx.Err(); err != nil {
				return err
			}
			if _, err := part.Read(); err != nil {
				return err
			}
			if part.Population == nil {
				continue
			}
			if _, err := part.Population(); err != nil {
				return err
			}
		}
	}
	return nil
}

// Verify checks that every file is as it was written.
func (r *Reader) Verify(ctx context.Context) error {
	for _, name := range slices.Sorted(maps.Keys(r.index.checksums)) {
		if err := ctx.Err(); err != nil {
			return err
		}
		checksum, err := r.index.checksum(name)
		if err == nil {
			err = r.index.match(name, checksum)
		}
		if err != nil {
			return problemfile.Unusable(r.name, err)
		}
	}
	return nil
}

// Problem reads the description of one of the manifest's problems. Its functions
// read the rest, for as long as the archive is open.
func (r *Reader) Problem(listing Listing) (Problem, error) { return r.read(listing, map[string]bool{}) }

func (r *Reader) read(listing Listing, used map[string]bool) (Problem, error) {
	folder := folderReader{archive: r, folder: listing.Folder, used: used}
	if _, err := folder.reserve(problemFile, maxListSize); err != nil {
		return Problem{}, err
	}
	p, err := getJSON[Problem](folder, problemFile, maxListSize)
	if err != nil {
		return Problem{}, err
	}
	if err := p.validate(listing); err != nil {
		return Problem{}, folder.edited(problemFile, err)
	}
	var populations uint64
	for i := range p.Revisions {
		revision := &p.Revisions[i]
		if _, err := folder.reserve(revision.Path, maxFileSize); err != nil {
			return Problem{}, err
		}
		revision.Data = func() ([]byte, error) { return folder.get(revision.Path, maxFileSize) }
		for j := range revision.Parts {
			size, err := folder.part(&revision.Parts[j])
			if err != nil {
				return Problem{}, err
			}
			populations += size
		}
	}
	if err := checkSize("the sum of the populations in "+listing.Folder, populations, maxTotalSize); err != nil {
		return Problem{}, problemfile.Unusable(r.name, err)
	}
	return p, nil
}

// A folderReader reads in one problem's or game's folder. Its errors are problemfile.ErrUnusable.
type folderReader struct {
	archive *Reader
	folder  string
	// used keeps one file from being unpacked over and over.
	used map[string]bool
}

// part gives a part its functions, and returns the size of its population.
func (r folderReader) part(part *Part) (populationSize uint64, err error) {
	if _, err := r.reserve(part.Folder+"/"+ledgerFile, maxListSize); err != nil {
		return 0, err
	}
	part.Read = func() (Answers, error) { return r.answers(part.Folder) }
	path := part.Folder + "/" + populationFile
	if !r.archive.index.has(r.folder + "/" + path) {
		return 0, nil
	}
	part.Population = func() (*Population, error) {
		population, err := getJSON[Population](r, path, maxTotalSize)
		if err == nil && !population.hasFiniteTimes() {
			err = r.edited(path, errors.New("it has an impossible count"))
		}
		return &population, err
	}
	return r.reserve(path, maxTotalSize)
}

func (r folderReader) answers(partFolder string) (Answers, error) {
	ledgerPath := partFolder + "/" + ledgerFile
	ledger, err := getJSON[Ledger](r, ledgerPath, maxListSize)
	if err != nil {
		return Answers{}, err
	}
	if err := ledger.validate(); err != nil {
		return Answers{}, r.edited(ledgerPath, err)
	}
	for _, entry := range ledger.Entries() {
		path := answerPath(partFolder, entry.Hash)
		if _, err := r.size(path, maxFileSize); err != nil {
			return Answers{}, err
		}
		if r.archive.index.checksums[r.folder+"/"+path] != entry.Hash {
			return Answers{}, r.edited(path, errors.New("it is not the answer with that hash"))
		}
	}
	answer := func(hash string) ([]byte, error) { return r.get(answerPath(partFolder, hash), maxFileSize) }
	return Answers{Ledger: ledger, Answer: answer}, nil
}

func answerPath(partFolder, hash string) string { return partFolder + "/" + answersFolder + "/" + hash }

// size checks that a file is there and within a limit, without unpacking it.
func (r folderReader) size(path string, limit uint64) (uint64, error) {
	name := r.folder + "/" + path
	if !r.archive.index.has(name) {
		return 0, problemfile.Unusable(r.archive.name, edited("%s is missing", name))
	}
	size := r.archive.index.files[name].UncompressedSize64
	if err := checkSize(name, size, limit); err != nil {
		return 0, problemfile.Unusable(r.archive.name, err)
	}
	return size, nil
}

// reserve is size for a file that may have only one use.
func (r folderReader) reserve(path string, limit uint64) (uint64, error) {
	name := r.folder + "/" + path
	if r.used[name] {
		return 0, r.edited(path, errors.New("it is used twice"))
	}
	r.used[name] = true
	return r.size(path, limit)
}

func (r folderReader) get(path string, limit uint64) ([]byte, error) {
	data, err := r.archive.index.read(r.folder+"/"+path, limit)
	if err != nil {
		return nil, problemfile.Unusable(r.archive.name, err)
	}
	return data, nil
}

func (r folderReader) edited(path string, cause error) error {
	return problemfile.Unusable(r.archive.name, edited("%s/%s: %w", r.folder, path, cause))
}

func getJSON[Value any](r folderReader, path string, limit uint64) (value Value, err error) {
	data, err := r.get(path, limit)
	if err != nil {
		return value, err
	}
	if err := json.Unmarshal(data, &value); err != nil {
		return value, r.edited(path, err)
	}
	return value, nil
}
